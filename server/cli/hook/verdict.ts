import { adviceFor, isKnownVerb } from './advice';
import { type GitCommand, gitCommandsOf } from './git-commands';

const MAX_ALIAS_DEPTH = 5;

/** Why a script is refused, or undefined if it has no git write. */
export function objectionTo(script: string, aliasOf: (verb: string) => string): string | undefined {
  const expanded = (command: GitCommand, depth: number): GitCommand[] => {
    const alias = !isKnownVerb(command.verb) && depth < MAX_ALIAS_DEPTH && aliasOf(command.verb);
    if (!alias) return [command];
    return gitCommandsOf(alias.startsWith('!') ? alias.slice(1) : `git ${alias}`).flatMap(({ verb, args }) =>
      expanded({ verb, args: [...args, ...command.args] }, depth + 1),
    );
  };
  const objections = gitCommandsOf(script)
    .flatMap((command) => expanded(command, 0))
    .flatMap((command) => {
      const advice = adviceFor(command);
      return advice ? [`git ${command.verb}: ${advice}`] : [];
    });
  if (objections.length === 0) return undefined;
  return ['Nothing ran: git writes go through Countersign here, not the shell.', ...new Set(objections)].join('\n');
}
