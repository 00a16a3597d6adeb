import { useMutation } from '@tanstack/react-query';
import { Timer } from 'lucide-react';
import { useState } from 'react';
import type { Call } from '../../server/calls/call';
import type { GrantTerms } from '../../server/rules/grants';
import type { Plan } from '../../server/tools/plan';
import { useSettled } from '../_call/decision/use-settled';
import { trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Dialog, DialogActions } from '../_ui/dialog';
import { Field, Form, Select } from '../_ui/form';
import { baseName } from '../_ui/format';
import { FormError } from '../_ui/notice';
import { Untrusted } from '../_ui/untrusted';

const DURATIONS = { 15: '15 minutes', 60: 'an hour', 240: '4 hours', 480: '8 hours' };

function scopesFor({ tool, actionClass, repo }: Call, { branch, remote, pushesDefaultBranch }: Plan) {
  const isLocal = actionClass === 'vcs.write';
  const scopes: Record<GrantTerms['scope'], string | false | undefined> = {
    'branch-writes': isLocal && branch && `Local writes on ${branch}`,
    'repo-writes': isLocal && `Local writes on any branch of ${baseName(repo ?? '')}`,
    'same-tool':
      !pushesDefaultBranch &&
      tool !== 'git_clone' &&
      [tool, branch && `on ${branch}`, remote && `with ${remote}`].filter(Boolean).join(' '),
  };
  return Object.entries(scopes).flatMap(([scope, label]) => (label ? [{ scope, label }] : []));
}

interface GrantButtonProps {
  call: Call;
  plan: Plan;
  /** The evidence and the cautions are on screen. */
  shown: boolean;
  onAnswer(call: Call): void;
}

/** Approves the call and more of its kind. Like Approve, it must be keyed by the plan's digest. */
export function GrantButton({ call, plan, shown, onAnswer }: GrantButtonProps) {
  const settled = useSettled(shown);
  const [asking, setAsking] = useState(false);
  const grant = useMutation(trpc.rules.grant.mutationOptions({ onSuccess: (answer) => onAnswer(answer.call) }));
  const scopes = scopesFor(call, plan);
  const isStrict = (call.ruling?.approvals ?? 1) > 1 || call.ruling?.notOwner;
  if (scopes.length === 0 || isStrict || call.undoOf || call.risk === 'high') return null;
  const send = (field: (name: string) => string) =>
    grant.mutate({
      id: call.id,
      digest: plan.digest,
      scope: field('scope') as GrantTerms['scope'],
      minutes: Number(field('minutes')),
    });
  return (
    <>
      <Button icon={Timer} aria-label="Allow for a while" disabled={!settled} onClick={() => setAsking(true)}>
        <span className="max-xl:hidden">Allow for a while</span>
      </Button>
      {asking && (
        <Dialog
          title="Approve, and allow more like it"
          description={<Untrusted text={plan.summary} />}
          onClose={() => setAsking(false)}
        >
          <Form onSubmit={send}>
            <fieldset className="flex flex-col gap-2">
              <legend className="mb-2 font-medium">
                Allow <Untrusted text={call.agent} /> without asking
              </legend>
              {scopes.map(({ scope, label }, index) => (
                <label
                  key={scope}
                  className="flex items-center gap-2 rounded-md border px-3 py-2 has-checked:border-accent has-checked:bg-accent-soft"
                >
                  <input
                    type="radio"
                    name="scope"
                    value={scope}
                    defaultChecked={index === 0}
                    className="accent-primary"
                  />
                  <Untrusted text={label} />
                </label>
              ))}
            </fieldset>
            <Field
              label="For"
              hint="Only in this repository. Anything dangerous still asks. End it early on the Rules page."
            >
              <Select name="minutes" defaultValue={60}>
                {Object.entries(DURATIONS).map(([minutes, label]) => (
                  <option key={minutes} value={minutes}>
                    {label}
                  </option>
                ))}
              </Select>
            </Field>
            <FormError error={grant.error} />
            <DialogActions>
              <Button type="submit" variant="primary" busy={grant.isPending}>
                Approve and allow
              </Button>
            </DialogActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
