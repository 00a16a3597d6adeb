import { WifiOff } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { usePendingCalls } from '../_data/inbox';
import { useLiveConnection, useLiveRefresh } from '../_data/live';
import { trpc } from '../_data/trpc';
import { useBrowserNotifications } from '../_settings/use-browser-notifications';
import { useKey } from '../_ui/use-key';
import { KeysDialog } from './keys-dialog';
import { Sidebar, TopBar } from './navigation';
import { pageAt } from './pages';
import { Palette } from './palette';

function TabTitle() {
  const pending = usePendingCalls().length;
  const page = pageAt(usePathname())?.label ?? 'Call';
  return <title>{`${pending > 0 ? `(${pending}) ` : ''}${page} · Countersign`}</title>;
}

/** Floats over the page's header, so that losing the connection moves nothing under the pointer. */
function OfflineBanner() {
  return (
    <p
      role="alert"
      className="pointer-events-none fixed inset-x-3 top-2 z-30 mx-auto flex w-fit animate-appear items-center gap-2 rounded-full border border-warning/40 bg-warning-soft px-3.5 py-1.5 text-warning shadow-overlay md:top-4 lg:left-1/3"
    >
      <WifiOff />
      <span>
        <strong className="font-semibold">Connection lost.</strong> Reconnecting
        <span className="max-sm:hidden">; this page may be out of date</span>.
      </span>
    </p>
  );
}

export function Shell({ children }: { children: ReactNode }) {
  const connection = useLiveConnection();
  useLiveRefresh(trpc.auth.state.pathFilter(), ({ event }) => event.type.startsWith('user.'));
  useLiveRefresh(trpc.rules.pauses.pathFilter(), ({ event }) => event.type.startsWith('pause.'));
  useBrowserNotifications();
  const [overlay, setOverlay] = useState<'palette' | 'keys'>();
  const close = () => setOverlay(undefined);
  const actions = { onPalette: () => setOverlay('palette'), onKeys: () => setOverlay('keys') };
  useKey('?', actions.onKeys);
  useHotkeys('ctrl+k, meta+k', overlay === 'palette' ? close : actions.onPalette, {
    useKey: true,
    preventDefault: true,
    enableOnFormTags: true,
  });

  return (
    <div className="flex h-dvh max-md:flex-col">
      <TabTitle />
      <Sidebar connection={connection} {...actions} />
      <TopBar {...actions} />
      <main className="flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden border-t bg-surface md:my-2 md:mr-2 md:rounded-lg md:border md:shadow-xs">
        {connection === 'down' && <OfflineBanner />}
        {children}
      </main>
      {overlay === 'palette' && <Palette onClose={close} />}
      {overlay === 'keys' && <KeysDialog onClose={close} />}
    </div>
  );
}
