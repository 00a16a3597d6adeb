import { Button } from '../_ui/button';
import { CopyField } from '../_ui/copy';
import { Dialog } from '../_ui/dialog';

interface SecretDialogProps {
  title: string;
  description: string;
  label: string;
  secret: string;
  onClose(): void;
}

/** A token, link or signing secret, the one time that it can be seen. */
export function SecretDialog({ label, secret, ...dialog }: SecretDialogProps) {
  return (
    <Dialog {...dialog}>
      <CopyField label={label} text={secret} />
      <Button variant="primary" className="self-end" onClick={dialog.onClose}>
        Done
      </Button>
    </Dialog>
  );
}
