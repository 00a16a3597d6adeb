import { Link2 } from 'lucide-react';
import { callPath } from '../_ui/call-link';
import { CopyButton } from '../_ui/copy';

export function CopyCallLink({ id }: { id: string }) {
  return <CopyButton label="link" icon={Link2} text={location.origin + callPath(id)} />;
}
