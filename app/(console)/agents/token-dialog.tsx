import { Button } from '../../_ui/button';
import { CopyField } from '../../_ui/copy';
import { Dialog } from '../../_ui/dialog';
import { Section } from '../../_ui/page-layout';
import { SetUpSnippets } from './set-up-snippets';

export interface IssuedToken {
  name: string;
  token: string;
}

export function TokenDialog({ name, token, url, onClose }: IssuedToken & { url: string; onClose(): void }) {
  return (
    <Dialog
      wide
      title={`Token for ${name}`}
      description="Copy it now. It is stored only as a hash and is never shown again."
      onClose={onClose}
    >
      <CopyField label="token" text={token} />
      <Section title="Connect it">
        <SetUpSnippets url={url} token={token} />
      </Section>
      <Button variant="primary" className="self-end" onClick={onClose}>
        Done
      </Button>
    </Dialog>
  );
}
