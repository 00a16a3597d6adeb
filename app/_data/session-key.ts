const ITEM = 'countersign.session-key';

/** Half of a session. Cookies go to every port of a host, but only this origin can read its storage. */
export function sessionKey(): string {
  const kept = localStorage.getItem(ITEM);
  if (kept) return kept;
  const key = Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );
  localStorage.setItem(ITEM, key);
  return key;
}

/** For GET requests that cannot carry a header: the live feed and downloads. */
export const withSessionKey = (url: string) => `${url}${url.includes('?') ? '&' : '?'}sessionKey=${sessionKey()}`;
