import { useMutation } from '@tanstack/react-query';
import { Ban, Ellipsis, KeyRound } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useSession } from '../../_data/session';
import { type Outputs, showError, trpc } from '../../_data/trpc';
import { Badge } from '../../_ui/badge';
import { Button } from '../../_ui/button';
import { ConfirmDialog } from '../../_ui/dialog';
import { Menu, MenuItem } from '../../_ui/menu';
import { type Column, Table } from '../../_ui/table';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';
import type { IssuedToken } from './token-dialog';

type Agent = Outputs['agents']['list']['items'][number];

const reachOf = ({ root, maps }: Agent) => root ?? (maps.map((map) => map.serverPath).join(', ') || 'Every workspace');

const COLUMNS: Column<Agent>[] = [
  {
    header: 'Agent',
    grow: true,
    cell: (agent) => (
      <>
        <span className="flex items-center gap-2">
          <Link href={`/audit?agent=${agent.name}`} prefetch={false} className="truncate font-medium hover:underline">
            {agent.name}
          </Link>
          {agent.revokedAt && <Badge tone="danger">Revoked</Badge>}
        </span>
        <Untrusted text={reachOf(agent)} truncate className="text-muted text-xs" />
      </>
    ),
  },
  {
    header: 'Owner',
    secondary: true,
    className: 'text-muted',
    cell: ({ owner }) => (owner ? <Untrusted text={owner} truncate className="max-w-56" /> : 'Nobody'),
  },
  { header: 'Created', secondary: true, className: 'text-muted', cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    header: 'Last seen',
    className: 'text-muted',
    cell: ({ lastSeenAt }) => (lastSeenAt ? <Time at={lastSeenAt} /> : 'Never'),
  },
];

function AgentActions({ name, onToken }: { name: string; onToken(token: IssuedToken): void }) {
  const [revoking, setRevoking] = useState(false);
  const close = () => setRevoking(false);
  const revoke = useMutation(trpc.agents.revoke.mutationOptions({ onSuccess: close }));
  const newToken = useMutation(
    trpc.agents.newToken.mutationOptions({ onSuccess: ({ token }) => onToken({ name, token }), onError: showError }),
  );
  return (
    <>
      <Menu trigger={<Button variant="ghost" size="sm" icon={Ellipsis} aria-label={`Actions for ${name}`} />}>
        <MenuItem icon={KeyRound} onSelect={() => newToken.mutate({ name })}>
          New token
        </MenuItem>
        <MenuItem icon={Ban} onSelect={() => setRevoking(true)}>
          Revoke…
        </MenuItem>
      </Menu>
      {revoking && (
        <ConfirmDialog
          title={`Revoke ${name}?`}
          description="Its tokens stop working at once, and its calls that have not started are cancelled. Its history stays."
          confirm="Revoke"
          mutation={revoke}
          onConfirm={() => revoke.mutate({ name })}
          onClose={close}
        />
      )}
    </>
  );
}

export function AgentTable({ agents, onToken }: { agents: Agent[]; onToken(token: IssuedToken): void }) {
  const { isAdmin } = useSession();
  const actions: Column<Agent> = {
    header: 'Actions',
    actions: true,
    cell: ({ name, revokedAt }) => !revokedAt && <AgentActions name={name} onToken={onToken} />,
  };
  return (
    <Table
      label="Agents"
      columns={isAdmin ? [...COLUMNS, actions] : COLUMNS}
      rows={agents.toSorted((a, b) => Number(Boolean(a.revokedAt)) - Number(Boolean(b.revokedAt)))}
      rowKey={(agent) => agent.id}
    />
  );
}
