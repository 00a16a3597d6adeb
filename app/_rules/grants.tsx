import { useMutation } from '@tanstack/react-query';
import type { Rule } from '../../server/rules/rule';
import { useSession } from '../_data/session';
import { showError, trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Section } from '../_ui/page-layout';
import { TimeLeft, useClock } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import { RuleList } from './rule-list';

export function Grants({ rules }: { rules: Rule[] }) {
  const { canDecide } = useSession();
  const end = useMutation(trpc.rules.remove.mutationOptions({ onError: showError }));
  const now = useClock((time) => Math.floor(time / 1000) * 1000);
  const entries = rules.flatMap((rule) => {
    const { id, author, expiresAt } = rule;
    if (!expiresAt || Date.parse(expiresAt) <= now) return [];
    const note = (
      <>
        <TimeLeft until={expiresAt} className="font-medium" /> · <Untrusted text={author} />
      </>
    );
    const actions = canDecide && (
      <Button size="sm" onClick={() => end.mutate({ id })}>
        End now
      </Button>
    );
    return [{ key: id, rule, note, actions }];
  });
  const description =
    entries.length > 0
      ? 'Calls that run without asking until the time is up.'
      : 'None now. “Allow for a while” on a pending call makes one.';
  return (
    <Section title="Grants" description={description}>
      {entries.length > 0 && <RuleList label="Grants" entries={entries} />}
    </Section>
  );
}
