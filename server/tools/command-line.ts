import { quote } from 'shell-quote';

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

/** A plan's `command`. It is only shown, but people paste it into a shell. */
export const commandLine = (...args: string[]): string =>
  ['git', ...args].map((arg) => (PLAIN_WORD.test(arg) ? arg : quote([arg]))).join(' ');
