import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Definition } from '../../server/rules/rule';
import { client, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Dialog, DialogActions } from '../_ui/dialog';
import { Checkbox, Field, Form, Input, Select } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { Segmented } from '../_ui/segmented';
import { formatGlobList, parseGlobList } from './glob-list';
import { ReviewChange } from './review-change';
import { CLASS_NAMES, listOf } from './rule-summary';

const MATCHERS = [
  { name: 'tool', label: 'Tools', example: 'git_push, git_merge' },
  { name: 'agent', label: 'Agents', example: 'builder' },
  { name: 'branch', label: 'Branches', example: 'main, release/**' },
  { name: 'repo', label: 'Repositories', example: '/srv/projects/**' },
  { name: 'remote', label: 'Remotes', example: 'github.com/acme/*' },
] as const;

function parseList(text: string) {
  const values = parseGlobList(text);
  return values.length > 1 ? values : values[0];
}

function definitionFrom(effect: Definition['effect'], field: (name: string) => string, expiresAt?: string): Definition {
  const matchers = [...MATCHERS.map(({ name }) => name), 'actionClass'].map((name) => [name, parseList(field(name))]);
  const approvals = Number(field('approvals'));
  return {
    effect,
    description: field('description').trim() || undefined,
    ...Object.fromEntries(matchers),
    approvals: approvals > 1 ? approvals : undefined,
    notOwner: Boolean(field('notOwner')) || undefined,
    timeoutSeconds: Number(field('timeout')) * 60 || undefined,
    expiresAt: effect === 'allow' ? expiresAt : undefined,
  };
}

function AskTerms({ rule }: { rule?: Definition }) {
  return (
    <div className="grid items-end gap-4 sm:grid-cols-3">
      <Field label="People who must approve">
        <Input name="approvals" type="number" min={1} max={10} defaultValue={rule?.approvals ?? 1} />
      </Field>
      <Field label="Minutes until it expires">
        <Input
          name="timeout"
          type="number"
          min={0}
          step="any"
          placeholder="60"
          defaultValue={rule?.timeoutSeconds && rule.timeoutSeconds / 60}
        />
      </Field>
      <div className="flex h-8 items-center">
        <Checkbox name="notOwner" label="Not the agent’s owner" defaultChecked={rule?.notOwner} />
      </div>
    </div>
  );
}

interface RuleDialogProps {
  /** What the form starts with. */
  rule?: Definition;
  /** The rule that saving replaces. */
  id?: string;
  onClose(): void;
}

export function RuleDialog({ rule, id, onClose }: RuleDialogProps) {
  const [effect, setEffect] = useState(rule?.effect ?? 'allow');
  const preview = useMutation(trpc.rules.preview.mutationOptions());
  const save = useMutation({
    mutationFn: (next: Definition) =>
      id ? client.rules.replace.mutate({ id, rule: next }) : client.rules.create.mutate(next),
    onSuccess: onClose,
  });
  const classes = listOf(rule?.actionClass).join(', ');
  const classChoices = {
    ...CLASS_NAMES,
    'vcs.*': undefined,
    ...(classes && !(classes in CLASS_NAMES) && { [classes]: classes }),
  };
  return (
    <Dialog
      wide
      title={id ? 'Edit the rule' : 'New rule'}
      description="It applies to calls that match every field that you fill in. Separate several values with commas."
      onClose={onClose}
    >
      <Form
        hidden={preview.isSuccess}
        onSubmit={(field) => preview.mutate({ add: definitionFrom(effect, field, rule?.expiresAt), remove: id })}
      >
        <Segmented
          label="Effect"
          value={effect}
          options={{ allow: 'Allow', ask: 'Ask', deny: 'Deny' }}
          onChange={(chosen) => setEffect(chosen)}
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Kind of call">
            <Select name="actionClass" defaultValue={classes}>
              <option value="">all calls</option>
              {Object.entries(classChoices).map(
                ([value, label]) =>
                  label && (
                    <option key={value} value={value}>
                      {label}
                    </option>
                  ),
              )}
            </Select>
          </Field>
          {MATCHERS.map(({ name, label, example }) => (
            <Field key={name} label={label}>
              <Input
                name={name}
                placeholder={`Any, or such as ${example}`}
                defaultValue={formatGlobList(listOf(rule?.[name]))}
                autoComplete="off"
                spellCheck={false}
              />
            </Field>
          ))}
        </div>
        {effect === 'ask' && <AskTerms rule={rule} />}
        <Field label="Description" hint={effect === 'deny' && 'The agent is told this, so say what to do instead.'}>
          <Input name="description" defaultValue={rule?.description} autoComplete="off" />
        </Field>
        <FormError error={preview.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={preview.isPending}>
            Preview
          </Button>
        </DialogActions>
      </Form>
      {preview.isSuccess && (
        <ReviewChange
          preview={preview.data}
          saving={save}
          onBack={preview.reset}
          onSave={() => save.mutate(preview.variables.add as Definition)}
        />
      )}
    </Dialog>
  );
}
