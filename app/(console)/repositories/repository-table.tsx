import Link from 'next/link';
import { baseName } from '../../_ui/format';
import { type Column, Table } from '../../_ui/table';
import { Time } from '../../_ui/time';
import { Untrusted } from '../../_ui/untrusted';
import { CurrentBranch, type Repository, StateBadges } from './repository-state';

const COLUMNS: Column<Repository>[] = [
  {
    header: 'Repository',
    grow: true,
    cell: (repository) => (
      <Link href={{ query: { path: repository.path, host: repository.node } }} prefetch={false} className="group block">
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Untrusted text={baseName(repository.path)} truncate className="font-medium group-hover:underline" />
          <StateBadges repository={repository} />
        </span>
        <Untrusted text={repository.path} truncate className="text-muted text-xs" />
      </Link>
    ),
  },
  {
    header: 'Branch',
    secondary: true,
    className: '*:max-w-72',
    cell: (repository) => <CurrentBranch repository={repository} />,
  },
  { header: 'Last call', className: 'text-muted', cell: ({ lastCallAt }) => lastCallAt && <Time at={lastCallAt} /> },
];

const HOST: Column<Repository> = { header: 'Host', secondary: true, className: 'text-muted', cell: ({ node }) => node };

export function RepositoryTable({ repositories }: { repositories: Repository[] }) {
  const severalHosts = new Set(repositories.map(({ node }) => node)).size > 1;
  return (
    <Table
      label="Repositories"
      columns={severalHosts ? [...COLUMNS, HOST] : COLUMNS}
      rows={repositories.toSorted((a, b) => (b.lastCallAt ?? '').localeCompare(a.lastCallAt ?? ''))}
      rowKey={({ node, path }) => `${node} ${path}`}
    />
  );
}
