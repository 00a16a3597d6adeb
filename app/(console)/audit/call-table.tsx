import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { ScrollText, SearchX } from 'lucide-react';
import type { Call } from '../../../server/calls/call';
import type { CallFilter } from '../../../server/calls/lookup/filter';
import { useLiveRefresh } from '../../_data/live';
import { trpc } from '../../_data/trpc';
import { CallLink, headlineOf } from '../../_ui/call-link';
import { baseName, shortHash } from '../../_ui/format';
import { EmptyState } from '../../_ui/states';
import { StatusBadge, StatusIcon } from '../../_ui/status';
import { type Column, Table } from '../../_ui/table';
import { Untrusted } from '../../_ui/untrusted';
import { Paged } from './paged';
import { UtcTime } from './utc-time';

function Deciders({ decisions }: Pick<Call, 'decisions'>) {
  const standing = decisions.filter((decision) => !decision.void);
  const names = standing.map(({ by, via }) => (via === 'rule' ? 'A rule' : by));
  return <Untrusted text={[...new Set(names)].join(', ')} truncate className="max-w-36 text-muted" />;
}

function Target({ branch, oldCommit, newCommit }: Call) {
  const commits = [...new Set([oldCommit, newCommit])].filter((commit) => commit !== null);
  return (
    <>
      {branch && <Untrusted text={branch} mono truncate className="max-w-44" />}
      <code title={commits.join(' → ')} className="block text-muted text-xs">
        {commits.map(shortHash).join(' → ')}
      </code>
    </>
  );
}

function Headline({ call }: { call: Call }) {
  return (
    <>
      <CallLink id={call.id} className="block hover:underline">
        <Untrusted text={headlineOf(call)} truncate className="font-medium" />
      </CallLink>
      <span className="flex gap-2 text-muted text-xs">
        <span className="lg:hidden">
          <UtcTime at={call.createdAt} />
        </span>
        <Untrusted
          text={[call.agent, call.repo && baseName(call.repo), call.remote].filter(Boolean).join(' · ')}
          truncate
        />
      </span>
    </>
  );
}

function Status({ status }: Call) {
  return (
    <>
      <span className="max-sm:hidden">
        <StatusBadge status={status} />
      </span>
      <span className="flex justify-center sm:hidden">
        <StatusIcon status={status} />
      </span>
    </>
  );
}

const COLUMNS: Column<Call>[] = [
  { header: 'Time (UTC)', secondary: true, cell: ({ createdAt }) => <UtcTime at={createdAt} /> },
  { header: 'Call', grow: true, cell: (call) => <Headline call={call} /> },
  { header: 'Branch and commits', secondary: true, className: 'max-xl:hidden', cell: Target },
  { header: 'Decided by', secondary: true, cell: Deciders },
  { header: 'Status', cell: Status },
];

export function CallTable({ filter }: { filter: CallFilter }) {
  const calls = useInfiniteQuery(
    trpc.calls.list.infiniteQueryOptions(filter, {
      getNextPageParam: ({ nextCursor }) => nextCursor,
      placeholderData: keepPreviousData,
    }),
  );
  useLiveRefresh(trpc.calls.list.pathFilter(), ({ call }) => call !== undefined);
  const empty =
    Object.keys(filter).length > 0 ? (
      <EmptyState icon={SearchX} title="No call matches">
        Names must match whole. Widen the period, or clear a filter.
      </EmptyState>
    ) : (
      <EmptyState icon={ScrollText} title="No calls yet">
        Everything that an agent asks for is recorded here, with who decided it and what happened.
      </EmptyState>
    );
  return (
    <Paged query={calls} empty={empty}>
      {(items) => <Table label="Calls" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />}
    </Paged>
  );
}
