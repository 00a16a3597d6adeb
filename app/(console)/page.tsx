'use client';

import { useInbox } from '../_data/inbox';
import { Inbox } from '../_inbox/inbox';
import { PageHeader } from '../_ui/page-layout';
import { Loaded } from '../_ui/states';

export default function InboxPage() {
  const inbox = useInbox();
  return (
    <>
      {!inbox.data && <PageHeader title="Inbox" />}
      <Loaded query={inbox}>{({ items }) => <Inbox calls={items} />}</Loaded>
    </>
  );
}
