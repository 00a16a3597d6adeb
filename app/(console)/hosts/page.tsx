'use client';

import { useHosts } from '../../_hosts/use-hosts';
import { Page } from '../../_ui/page-layout';
import { Loaded } from '../../_ui/states';
import { HostCard } from './host-card';

export default function HostsPage() {
  return (
    <Page title="Hosts">
      <Loaded query={useHosts()}>
        {({ database, items }) => (
          <>
            <p className="text-muted">
              {database === 'postgresql' ? (
                <>
                  {items.filter(({ status }) => status === 'up').length} of {items.length} up, on one PostgreSQL
                  database. Each host runs the calls that it took, and any console decides them all.
                </>
              ) : (
                <>
                  One host, on SQLite. To add more, run <code>countersign move-to-postgres</code> first.
                </>
              )}
            </p>
            <ul aria-label="Hosts" className="flex flex-col gap-3">
              {items.map((host) => (
                <HostCard key={host.name} host={host} />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Page>
  );
}
