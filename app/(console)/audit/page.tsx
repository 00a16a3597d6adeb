'use client';

import { useQuery } from '@tanstack/react-query';
import { useLiveRefresh } from '../../_data/live';
import { trpc } from '../../_data/trpc';
import { Page } from '../../_ui/page-layout';
import { Segmented } from '../../_ui/segmented';
import { LoadFailure } from '../../_ui/states';
import { CallTable } from './call-table';
import { Charts } from './charts';
import { EventTable } from './event-table';
import { ExportMenu } from './export-menu';
import { FilterBar } from './filter-bar';
import { useFilters } from './use-filters';
import { Verification } from './verification';

const VIEWS = { calls: 'Calls', events: 'Events' };

export default function AuditPage() {
  const filters = useFilters();
  const { view, type } = filters.values;
  const { filter } = filters;
  const choices = useQuery(trpc.audit.choices.queryOptions());
  useLiveRefresh(trpc.audit.choices.queryFilter(), ({ call }) => !call || !choices.data?.agent.includes(call.agent));
  const actions = (
    <>
      <Segmented label="View" value={view} options={VIEWS} onChange={(chosen) => filters.set({ view: chosen })} />
      <ExportMenu filter={filter} />
    </>
  );
  return (
    <Page title="Audit" actions={actions} wide>
      <div className="flex flex-1 flex-col gap-4">
        <Verification />
        <FilterBar filters={filters} choices={choices.data} />
        <LoadFailure what="The filters’ choices" query={choices} />
        {view === 'calls' ? (
          <>
            <Charts filter={filter} />
            <CallTable filter={filter} />
          </>
        ) : (
          <EventTable query={{ from: filter.from, to: filter.to, type: type ?? undefined }} />
        )}
      </div>
    </Page>
  );
}
