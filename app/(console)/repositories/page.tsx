'use client';

import { useQuery } from '@tanstack/react-query';
import { FolderGit2 } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useLiveRefresh } from '../../_data/live';
import { trpc } from '../../_data/trpc';
import { Page } from '../../_ui/page-layout';
import { EmptyState, Loaded } from '../../_ui/states';
import { RepositoryPage } from './repository-page';
import { RepositoryTable } from './repository-table';

export default function RepositoriesPage() {
  const search = useSearchParams();
  const repositories = useQuery(trpc.repositories.list.queryOptions());
  useLiveRefresh(
    trpc.repositories.pathFilter(),
    ({ call }) => !call || (call.actionClass !== 'vcs.read' && call.finishedAt !== null),
  );

  const open = repositories.data?.items.find(
    ({ path, node }) => path === search.get('path') && node === search.get('host'),
  );
  if (open) return <RepositoryPage repository={open} />;
  return (
    <Page title="Repositories">
      <Loaded query={repositories}>
        {({ items }) =>
          items.length > 0 ? (
            <RepositoryTable repositories={items} />
          ) : (
            <EmptyState icon={FolderGit2} title="No repositories yet">
              A repository is listed here once an agent has worked in it.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
