/** Shows control and direction characters as escapes, so that no text can drive the terminal. */
const printable = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** For what the command was asked for, such as a token. */
export const print = (text: string): void => void process.stdout.write(`${printable(text)}\n`);

/** For errors, and for remarks that must stay out of a pipe. */
export const printError = (text: string): void => void process.stderr.write(`${printable(text)}\n`);
