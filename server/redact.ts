const URL_PASSWORD = /(\b[a-z][a-z0-9+.-]{0,20}:\/\/[^\s/:@]*:)[^\s/]+(?=@)/gi;

/** Replaces what is certainly a credential. Runs on every stored text, so it is cheap and has few false alarms. */
export const redact = (text: string): string => text.replace(URL_PASSWORD, '$1[redacted]');

/** `redact` on every string of a JSON value. */
export const redactJson = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value, (_key, item) => (typeof item === 'string' ? redact(item) : item)));
