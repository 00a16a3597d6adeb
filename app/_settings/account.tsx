import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { toast } from 'sonner';
import { useAuthState, useSession } from '../_data/session';
import { client, trpc } from '../_data/trpc';
import { Badge } from '../_ui/badge';
import { Button } from '../_ui/button';
import { ConfirmDialog, Dialog, DialogActions } from '../_ui/dialog';
import { Field, Form, Input } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { Card, Section } from '../_ui/page-layout';
import { Untrusted } from '../_ui/untrusted';
import { ROLE_LOOKS } from './roles';
import { SettingRow } from './setting-row';
import { rememberVisit } from './sso-visit';

function PasswordDialog({ email, onClose }: { email: string; onClose(): void }) {
  function onSuccess() {
    toast.success('Password changed.');
    onClose();
  }
  const change = useMutation(trpc.auth.changePassword.mutationOptions({ onSuccess }));
  return (
    <Dialog title="Change password" description="You will be signed out in every other browser." onClose={onClose}>
      <Form onSubmit={(field) => change.mutate({ current: field('current'), password: field('password') })}>
        <input hidden readOnly autoComplete="username" value={email} />
        <Field label="Current password">
          <Input name="current" type="password" autoComplete="current-password" required />
        </Field>
        <Field label="New password" hint="At least 8 characters.">
          <Input name="password" type="password" autoComplete="new-password" minLength={8} required />
        </Field>
        <FormError error={change.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={change.isPending}>
            Change password
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

async function leaveForProvider() {
  const { page, url } = await client.auth.startSso.mutate();
  const { origin } = new URL(page);
  if (origin !== location.origin) throw new Error(`Do this at ${origin}, where the identity provider sends you back.`);
  rememberVisit({ next: '/settings', switchAccount: true });
  location.assign(url);
}

function SwitchDialog({ onClose }: { onClose(): void }) {
  const leave = useMutation({ mutationFn: leaveForProvider });
  return (
    <ConfirmDialog
      title="Switch to single sign-on?"
      description="Your password and personal tokens stop working, and your groups at the identity provider decide your role from then on."
      confirm="Switch"
      mutation={leave}
      onConfirm={() => leave.mutate()}
      onClose={onClose}
    />
  );
}

export function Account() {
  const { user } = useSession();
  const hasSso = useAuthState().data?.sso;
  const [dialog, setDialog] = useState<'password' | 'sso'>();
  const close = () => setDialog(undefined);
  const hasPassword = user.via === 'password';
  return (
    <Section title="Your account">
      <Card>
        <SettingRow title={<Untrusted text={user.email} />} description={ROLE_LOOKS[user.role].may}>
          <Badge>{ROLE_LOOKS[user.role].name}</Badge>
        </SettingRow>
        {hasPassword && (
          <SettingRow title="Password" description="Changing it signs you out in every other browser.">
            <Button onClick={() => setDialog('password')}>Change…</Button>
          </SettingRow>
        )}
        {hasSso && (
          <SettingRow title="Single sign-on" description="The identity provider signs you in and decides your role.">
            {hasPassword ? (
              <Button onClick={() => setDialog('sso')}>Switch…</Button>
            ) : (
              <Badge tone="success">In use</Badge>
            )}
          </SettingRow>
        )}
      </Card>
      {dialog === 'password' && <PasswordDialog email={user.email} onClose={close} />}
      {dialog === 'sso' && <SwitchDialog onClose={close} />}
    </Section>
  );
}
