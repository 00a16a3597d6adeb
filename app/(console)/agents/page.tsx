'use client';

import { useQuery } from '@tanstack/react-query';
import { Bot, Plus } from 'lucide-react';
import { useState } from 'react';
import { useLiveRefresh } from '../../_data/live';
import { useSession } from '../../_data/session';
import { trpc } from '../../_data/trpc';
import { PauseMenu } from '../../_rules/pause-menu';
import { Button } from '../../_ui/button';
import { Page, Section } from '../../_ui/page-layout';
import { EmptyState, Loaded } from '../../_ui/states';
import { AgentTable } from './agent-table';
import { NewAgentDialog } from './new-agent-dialog';
import { SetUpSnippets } from './set-up-snippets';
import { type IssuedToken, TokenDialog } from './token-dialog';

export default function AgentsPage() {
  const { canDecide, isAdmin } = useSession();
  const agents = useQuery(trpc.agents.list.queryOptions());
  const [creating, setCreating] = useState(false);
  const [issued, setIssued] = useState<IssuedToken>();
  useLiveRefresh(
    trpc.agents.pathFilter(),
    ({ event }) => event.type.startsWith('agent.') || event.actor.kind === 'agent',
  );

  const newAgent = isAdmin && (
    <Button variant="primary" icon={Plus} disabled={!agents.data} onClick={() => setCreating(true)}>
      New agent
    </Button>
  );
  function onCreated(token: IssuedToken) {
    setCreating(false);
    setIssued(token);
  }

  return (
    <Page
      title="Agents"
      actions={
        <>
          {canDecide && <PauseMenu />}
          {newAgent}
        </>
      }
    >
      <Loaded query={agents}>
        {({ items, url, workspaces }) => (
          <>
            {items.length === 0 ? (
              <EmptyState icon={Bot} title="No agents yet">
                Each agent has its own token, so the log says who asked for what.{' '}
                {isAdmin ? 'Create one to get a set-up that you can paste.' : 'An admin can create one.'}
              </EmptyState>
            ) : (
              <>
                <AgentTable agents={items} onToken={setIssued} />
                <Section title="Connect an agent" description="Put the agent’s token in place of YOUR_TOKEN.">
                  <SetUpSnippets url={url} token="YOUR_TOKEN" />
                </Section>
              </>
            )}
            {creating && (
              <NewAgentDialog workspaces={workspaces} onCreated={onCreated} onClose={() => setCreating(false)} />
            )}
            {issued && <TokenDialog {...issued} url={url} onClose={() => setIssued(undefined)} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
