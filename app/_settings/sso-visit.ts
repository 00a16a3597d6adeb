const ITEM = 'countersign.sso-visit';

/** What this tab means to do when it comes back from the identity provider. */
interface SsoVisit {
  next: string;
  /** Set only by the button in Settings, so that no link can tie an identity to the account. */
  switchAccount?: boolean;
}

export const rememberVisit = (visit: SsoVisit): void => sessionStorage.setItem(ITEM, JSON.stringify(visit));

export const rememberedVisit = (): SsoVisit => JSON.parse(sessionStorage.getItem(ITEM) ?? '{"next":"/"}');
