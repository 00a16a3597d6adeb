'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { useSession } from '../../_data/session';
import { Account } from '../../_settings/account';
import { BrowserNotifications } from '../../_settings/browser-notifications';
import { Channels } from '../../_settings/channels';
import { People } from '../../_settings/people';
import { Tokens } from '../../_settings/tokens';
import { Page } from '../../_ui/page-layout';
import { Segmented } from '../../_ui/segmented';

const TABS = ['account', 'people', 'notifications'] as const;

export default function SettingsPage() {
  const { isAdmin } = useSession();
  const [asked, setTab] = useQueryState('tab', parseAsStringLiteral(TABS).withDefault('account'));
  const tab = asked === 'people' && !isAdmin ? 'account' : asked;
  const options = { account: 'Account', ...(isAdmin && { people: 'People' }), notifications: 'Notifications' };

  return (
    <Page
      title="Settings"
      actions={
        <Segmented label="Settings" value={tab} options={options as Record<typeof tab, string>} onChange={setTab} />
      }
    >
      {tab === 'account' && (
        <>
          <Account />
          <Tokens />
        </>
      )}
      {tab === 'people' && <People />}
      {tab === 'notifications' && (
        <>
          <BrowserNotifications />
          {isAdmin && <Channels />}
        </>
      )}
    </Page>
  );
}
