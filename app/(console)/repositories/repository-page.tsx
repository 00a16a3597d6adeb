import { useMutation, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useLiveRefresh } from '../../_data/live';
import { useSession } from '../../_data/session';
import { showError, trpc } from '../../_data/trpc';
import { Breadcrumb } from '../../_ui/breadcrumb';
import { Button, buttonClass } from '../../_ui/button';
import { CallList } from '../../_ui/call-list';
import { baseName, shortHash } from '../../_ui/format';
import { Notice } from '../../_ui/notice';
import { Facts, Page, Section } from '../../_ui/page-layout';
import { Loaded } from '../../_ui/states';
import { Table } from '../../_ui/table';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';
import { CurrentBranch, type Repository } from './repository-state';

const commit = (hash: string | null) => (hash ? <code className="text-xs">{shortHash(hash)}</code> : 'none');

function OutsideMoves({ moves }: { moves: Repository['outsideMoves'] }) {
  return (
    <Section title="Moved outside the gate" description="No call explains these moves: something ran git directly.">
      <Table
        label="Moves outside the gate"
        rows={moves}
        rowKey={({ branch, at }) => `${branch} ${at}`}
        columns={[
          { header: 'Branch', grow: true, cell: ({ branch }) => <Untrusted text={branch} mono /> },
          { header: 'From', secondary: true, cell: ({ from }) => commit(from) },
          { header: 'To', cell: ({ to }) => commit(to) },
          { header: 'Noticed', className: 'text-muted', cell: ({ at }) => <Time at={at} /> },
        ]}
      />
    </Section>
  );
}

function TrustedKeys({ keys }: { keys: Repository['trusted'] }) {
  const { isAdmin } = useSession();
  const untrust = useMutation(trpc.repositories.untrust.mutationOptions({ onError: showError }));
  const removeButton = (id: string) => (
    <Button size="sm" disabled={untrust.isPending} onClick={() => untrust.mutate({ id })}>
      Stop trusting
    </Button>
  );
  return (
    <Section title="Trusted config keys" description="Each is allowed here with exactly this value.">
      <Table
        label="Trusted config keys"
        rows={keys}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Key and value',
            grow: true,
            cell: ({ key, value }) => <Untrusted text={`${key} = ${value}`} mono />,
          },
          {
            header: 'Trusted by',
            secondary: true,
            className: 'text-muted',
            cell: ({ by }) => <Untrusted text={by} truncate />,
          },
          { header: 'Since', secondary: true, className: 'text-muted', cell: ({ at }) => <Time at={at} /> },
          { header: 'Actions', actions: true, cell: ({ id }) => isAdmin && removeButton(id) },
        ]}
      />
    </Section>
  );
}

function History({ repo }: { repo: string }) {
  const calls = useQuery(trpc.calls.list.queryOptions({ repo, limit: 25 }));
  useLiveRefresh(trpc.calls.list.queryFilter(), ({ call }) => call?.repo === repo);
  const all = (
    <Link href={{ pathname: '/audit', query: { repo } }} className={buttonClass({ size: 'sm' })}>
      See all in Audit
    </Link>
  );
  return (
    <Section title="Latest calls" actions={all}>
      <Loaded query={calls}>{({ items }) => <CallList calls={items} />}</Loaded>
    </Section>
  );
}

export function RepositoryPage({ repository }: { repository: Repository }) {
  const { path, node, operation, problem, outsideMoves, trusted } = repository;
  return (
    <Page title={<Breadcrumb href="/repositories" parent="Repositories" name={baseName(path)} />}>
      <Facts
        entries={[
          ['Folder', <Untrusted key="path" text={path} mono />],
          ['Host', node],
          ['Branch', <CurrentBranch key="branch" repository={repository} />],
          ['In progress', operation],
        ]}
      />
      {problem && (
        <Notice tone="danger" title="This repository cannot be read">
          <Untrusted text={problem} multiline />
        </Notice>
      )}
      {outsideMoves.length > 0 && <OutsideMoves moves={outsideMoves} />}
      {trusted.length > 0 && <TrustedKeys keys={trusted} />}
      <History repo={path} />
    </Page>
  );
}
