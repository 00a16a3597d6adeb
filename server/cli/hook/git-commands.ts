import { commandsOf, SHELLS } from './shell';

export interface GitCommand {
  verb: string;
  args: string[];
}

const KEYWORDS = new Set(['if', 'then', 'elif', 'else', 'while', 'until', 'do', '!', '{']);
/** Programs that run their arguments as a command. */
const WRAPPERS = new Set([
  ...['command', 'exec', 'builtin', 'env', 'sudo', 'doas', 'time', 'timeout', 'nice', 'ionice', 'nohup', 'setsid'],
  ...['stdbuf', 'xargs', 'parallel', 'watch', 'flock', 'find'],
]);
const OPTIONS_WITH_VALUE = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env']);

const programOf = (word: string) => word.slice(word.lastIndexOf('/') + 1);
const isOfInterest = (word: string) => ['git', 'eval'].includes(programOf(word)) || SHELLS.has(programOf(word));

/** Every git command that a script would run, as far as its text tells. */
export const gitCommandsOf = (script: string): GitCommand[] => commandsOf(script).flatMap(gitCommandsIn);

function gitCommandsIn(words: string[]): GitCommand[] {
  const start = words.findIndex((word) => !KEYWORDS.has(word) && !/^\w+\+?=/.test(word));
  if (start < 0) return [];
  const program = programOf(words[start] ?? '');
  const args = words.slice(start + 1);
  if (program === 'git') return withoutGlobalOptions(args);
  if (program === 'eval') return gitCommandsOf(args.join(' '));
  if (SHELLS.has(program)) {
    const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    return flag < 0 ? [] : gitCommandsOf(args.slice(flag + 1).find((arg) => !arg.startsWith('-')) ?? '');
  }
  if (!WRAPPERS.has(program)) return [];
  // Each wrapper has options of its own, some with values, such as the user in `sudo -u git git push`.
  const inner = args.findIndex((word, index) => isOfInterest(word) && !/^-(u|g|i?name)$/.test(args[index - 1] ?? ''));
  return inner < 0 ? [] : gitCommandsIn(args.slice(inner));
}

function withoutGlobalOptions(words: string[]): GitCommand[] {
  let at = 0;
  while (words[at]?.startsWith('-')) {
    if (['--help', '-h'].includes(words[at] ?? '')) return [];
    at += OPTIONS_WITH_VALUE.has(words[at] ?? '') ? 2 : 1;
  }
  const verb = words[at];
  return verb ? [{ verb, args: words.slice(at + 1) }] : [];
}
