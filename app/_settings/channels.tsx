import { useMutation, useQuery } from '@tanstack/react-query';
import { Bell, BellOff, Ellipsis, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useLiveRefresh } from '../_data/live';
import { showError, trpc } from '../_data/trpc';
import { Badge } from '../_ui/badge';
import { Button } from '../_ui/button';
import { ConfirmDialog } from '../_ui/dialog';
import { revealInvisible } from '../_ui/invisible';
import { Menu, MenuItem } from '../_ui/menu';
import { Card, Section } from '../_ui/page-layout';
import { Loaded } from '../_ui/states';
import { type Column, Table } from '../_ui/table';
import { Time } from '../_ui/time';
import { Untrusted } from '../_ui/untrusted';
import { type Channel, DeliveryLog, reportAttempt } from './delivery-log';
import { KIND_NAMES, NewChannelDialog } from './new-channel-dialog';

function ChannelActions({ id, enabled, ...channel }: Channel) {
  const name = revealInvisible(channel.name);
  const [removing, setRemoving] = useState(false);
  const close = () => setRemoving(false);
  const test = useMutation(trpc.notifications.test.mutationOptions(reportAttempt));
  const setEnabled = useMutation(trpc.notifications.setEnabled.mutationOptions({ onError: showError }));
  const remove = useMutation(trpc.notifications.remove.mutationOptions({ onSuccess: close }));
  return (
    <span className="flex justify-end gap-1">
      <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ id })}>
        Send test
      </Button>
      <Menu trigger={<Button variant="ghost" size="sm" icon={Ellipsis} aria-label={`Actions for ${name}`} />}>
        <MenuItem icon={enabled ? BellOff : Bell} onSelect={() => setEnabled.mutate({ id, enabled: !enabled })}>
          {enabled ? 'Turn off' : 'Turn on'}
        </MenuItem>
        <MenuItem icon={Trash2} onSelect={() => setRemoving(true)}>
          Remove…
        </MenuItem>
      </Menu>
      {removing && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="Its URL, its delivery log and messages that are still waiting are deleted."
          confirm="Remove"
          mutation={remove}
          onConfirm={() => remove.mutate({ id })}
          onClose={close}
        />
      )}
    </span>
  );
}

const COLUMNS: Column<Channel>[] = [
  {
    header: 'Channel',
    grow: true,
    cell: ({ name, kind, host, enabled }) => (
      <>
        <span className="flex items-center gap-2">
          <Untrusted text={name} truncate className="font-medium" />
          {!enabled && <Badge tone="warning">Off</Badge>}
        </span>
        <Untrusted text={`${KIND_NAMES[kind]} · ${host}`} truncate className="text-muted text-xs" />
      </>
    ),
  },
  { header: 'Added', secondary: true, className: 'text-muted', cell: ({ createdAt }) => <Time at={createdAt} /> },
  { header: 'Actions', actions: true, cell: (channel) => <ChannelActions {...channel} /> },
];

export function Channels() {
  const channels = useQuery(trpc.notifications.channels.queryOptions());
  const [adding, setAdding] = useState(false);
  useLiveRefresh(trpc.notifications.pathFilter(), ({ event }) => event.type.startsWith('channel.'));
  return (
    <>
      <Section
        title="Channels"
        description="Each message links to the call. Deciding always happens here."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            New channel
          </Button>
        }
      >
        <Loaded query={channels}>
          {({ items }) =>
            items.length === 0 ? (
              <Card className="p-6 text-center text-muted">
                No channels. Add Slack or a webhook, so that no call expires unseen.
              </Card>
            ) : (
              <Table label="Channels" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />
            )
          }
        </Loaded>
        {adding && <NewChannelDialog onClose={() => setAdding(false)} />}
      </Section>
      {channels.data?.items[0] && <DeliveryLog channels={channels.data.items} />}
    </>
  );
}
