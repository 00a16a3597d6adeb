import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Kind } from '../../server/notify/format';
import { trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Dialog, DialogActions } from '../_ui/dialog';
import { Field, Form, Input } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { Segmented } from '../_ui/segmented';
import { SecretDialog } from './secret-dialog';

export const KIND_NAMES: Record<Kind, string> = { slack: 'Slack', webhook: 'Webhook' };

const EXAMPLES: Record<Kind, { name: string; url: string; hint: string }> = {
  slack: {
    name: '#approvals',
    url: 'https://hooks.slack.com/services/…',
    hint: 'The incoming webhook of a Slack app.',
  },
  webhook: {
    name: 'Audit archive',
    url: 'https://example.com/countersign',
    hint: 'Gets pending calls and audit checkpoints, signed to Standard Webhooks.',
  },
};

export function NewChannelDialog({ onClose }: { onClose(): void }) {
  const [kind, setKind] = useState<Kind>('slack');
  const add = useMutation(trpc.notifications.add.mutationOptions({ onSuccess: ({ secret }) => secret || onClose() }));
  if (add.data?.secret) {
    const description = 'Give this to the receiver, which checks each message with it. It is not shown again.';
    return (
      <SecretDialog title="Signing secret" label="secret" secret={add.data.secret} {...{ description, onClose }} />
    );
  }
  const example = EXAMPLES[kind];
  return (
    <Dialog title="New channel" onClose={onClose}>
      <Segmented label="Kind" value={kind} options={KIND_NAMES} onChange={setKind} />
      <Form onSubmit={(field) => add.mutate({ kind, name: field('name'), url: field('url') })}>
        <Field label="Name">
          <Input name="name" placeholder={example.name} autoComplete="off" maxLength={80} required />
        </Field>
        <Field label="URL" hint={`${example.hint} It is stored encrypted, and only its host is shown again.`}>
          <Input name="url" type="url" placeholder={example.url} autoComplete="off" required />
        </Field>
        <FormError error={add.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={add.isPending}>
            Add channel
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
