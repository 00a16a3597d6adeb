'use client';

import { useQuery } from '@tanstack/react-query';
import { Code, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Rule } from '../../../server/rules/rule';
import { useLiveRefresh } from '../../_data/live';
import { useSession } from '../../_data/session';
import { trpc } from '../../_data/trpc';
import { Grants } from '../../_rules/grants';
import { PauseMenu } from '../../_rules/pause-menu';
import { RemoveDialog } from '../../_rules/remove-dialog';
import { RuleDialog } from '../../_rules/rule-dialog';
import { RuleList } from '../../_rules/rule-list';
import { Presets, Suggestions } from '../../_rules/starting-points';
import { YamlDialog } from '../../_rules/yaml-dialog';
import { Button } from '../../_ui/button';
import { Notice } from '../../_ui/notice';
import { Page, Section } from '../../_ui/page-layout';
import { Loaded } from '../../_ui/states';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';

const PRECEDENCE =
  'Order does not matter: deny wins, then a strict ask, a grant, ask and allow. A dangerous call is never allowed by a rule.';

export default function RulesPage() {
  const { canDecide, isAdmin } = useSession();
  const rules = useQuery(trpc.rules.list.queryOptions());
  useLiveRefresh(trpc.rules.pathFilter(), ({ event }) => event.type.startsWith('rule.'));
  const [dialog, open] = useState<ReactNode>(null);
  const close = () => open(null);

  const entryOf = (rule: Rule) => ({
    key: rule.id,
    rule,
    note: (
      <>
        <Untrusted text={rule.author} />, <Time at={rule.createdAt} />
      </>
    ),
    actions: isAdmin && (
      <>
        <Button
          variant="ghost"
          size="sm"
          icon={Pencil}
          aria-label="Edit"
          onClick={() => open(<RuleDialog rule={rule} id={rule.id} onClose={close} />)}
        />
        <Button
          variant="ghost"
          size="sm"
          icon={Trash2}
          aria-label="Remove"
          onClick={() => open(<RemoveDialog id={rule.id} onClose={close} />)}
        />
      </>
    ),
  });

  const actions = (
    <>
      {canDecide && <PauseMenu />}
      {isAdmin && (
        <>
          <Button icon={Code} onClick={() => open(<YamlDialog onClose={close} />)}>
            <span className="max-sm:sr-only">YAML</span>
          </Button>
          <Button variant="primary" icon={Plus} onClick={() => open(<RuleDialog onClose={close} />)}>
            New rule
          </Button>
        </>
      )}
    </>
  );

  return (
    <Page title="Rules" actions={actions}>
      <Loaded query={rules}>
        {({ items }) => {
          const standing = items.filter(({ expiresAt }) => !expiresAt);
          return (
            <>
              <Grants rules={items} />
              <Section title="Standing rules" description={PRECEDENCE}>
                {standing.length > 0 && <RuleList label="Standing rules" entries={standing.map(entryOf)} />}
                <Notice>
                  {standing.length > 0 ? 'Where no rule matches,' : 'There are no rules, so'} reads run at once and
                  everything else asks.
                </Notice>
              </Section>
              {isAdmin && <Suggestions onPick={(rule) => open(<RuleDialog rule={rule} onClose={close} />)} />}
              {isAdmin && <Presets onPick={(preset) => open(<YamlDialog preset={preset} onClose={close} />)} />}
            </>
          );
        }}
      </Loaded>
      {dialog}
    </Page>
  );
}
