import { useRouter } from 'next/navigation';
import { useRef } from 'react';
import type { Call } from '../../server/calls/call';
import { useLiveEvents } from '../_data/live';
import { callPath, headlineOf } from '../_ui/call-link';
import { revealInvisible } from '../_ui/invisible';
import { usePreference } from '../_ui/use-preference';

const GATHER_MS = 300;

export const useNotificationChoice = () => usePreference('countersign.notifications', ['off', 'on']);

/** Undefined where the browser has no notifications, as on a plain-HTTP address other than loopback. */
export const notificationPermission = () => (isSecureContext ? globalThis.Notification?.permission : undefined);

function show(first: Call, count: number): Notification {
  const title = count === 1 ? `${first.agent} needs a decision` : `${count} calls need a decision`;
  // Some Linux desktops read the body as markup.
  const body = revealInvisible(headlineOf(first)).replaceAll('<', '‹').replaceAll('>', '›');
  // One tag for all, so that a burst and a second tab replace the notification instead of adding to it.
  return new Notification(title, { body, tag: 'countersign-pending' });
}

/** Tells of calls that become pending while this tab is not in use, and takes that back once they are decided. */
export function useBrowserNotifications(): void {
  const [choice] = useNotificationChoice();
  const router = useRouter();
  const state = useRef({
    unseen: new Map<string, Call>(),
    gathering: false,
    shown: null as Notification | null,
  }).current;

  function notify() {
    state.gathering = false;
    const [first] = state.unseen.values();
    if (!first) return;
    const path = state.unseen.size === 1 ? callPath(first.id) : '/';
    state.shown?.close();
    state.shown = show(first, state.unseen.size);
    state.shown.onclick = () => {
      state.unseen.clear();
      state.shown?.close();
      window.focus();
      router.push(path);
    };
  }

  useLiveEvents(({ call }) => {
    if (!call || choice === 'off' || notificationPermission() !== 'granted') return;
    if (document.hasFocus()) state.unseen.clear();
    else if (call.status !== 'pending') state.unseen.delete(call.id);
    else {
      state.unseen.set(call.id, call);
      if (!state.gathering) setTimeout(notify, GATHER_MS);
      state.gathering = true;
    }
    if (state.unseen.size === 0) state.shown?.close();
  });
}
