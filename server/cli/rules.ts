import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { replayWith } from '../calls/rule-history';
import { messageOf, SetupError } from '../errors';
import { type Definition, definitionOf } from '../rules/rule';
import { replaceRules, writtenRules } from '../rules/rulebook';
import { fromYaml, toYaml } from '../rules/yaml';
import { addStorageOptions, withLog } from './options';
import { print } from './terminal';

function readRules(file: string): Definition[] {
  try {
    return fromYaml(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)));
  } catch (error) {
    throw new SetupError(`${file} was not applied, and the rules are unchanged.\n${messageOf(error)}`);
  }
}

export const command = addStorageOptions(new Command('rules')).description('Keep the rules in a YAML file');

command
  .command('export')
  .description('Print the rules as YAML, without the grants that operators made')
  .action(async () =>
    print(toYaml((await withLog(command, (log) => writtenRules(log.queries))).map(definitionOf)).trimEnd()),
  );

command
  .command('apply')
  .description("Replace the rules with a file's; they hold at once")
  .argument('<file>', 'YAML, as `rules export` prints it')
  .option('--dry-run', 'change nothing; show what would change, and which past calls would be decided differently')
  .action(async (file: string, { dryRun }: { dryRun?: boolean }) => {
    const wanted = readRules(file);
    await withLog(command, async (log, actor) => {
      const { added, removed, examined, changed, calls } = await replayWith(log.queries, wanted);
      if (!dryRun) await log.write((transaction) => replaceRules(transaction, actor, wanted));
      for (const rule of removed) print(`- ${JSON.stringify(definitionOf(rule))}`);
      for (const definition of added) print(`+ ${JSON.stringify(definition)}`);
      print(
        `${dryRun ? 'Would add' : 'Added'} ${added.length} and ${dryRun ? 'remove' : 'removed'} ${removed.length}.`,
      );
      print(`${changed} of ${examined} recent calls would have been decided differently${changed > 0 ? ':' : '.'}`);
      for (const { id, agent, summary, before, after } of calls)
        print(`  ${id}  ${before} -> ${after}  ${agent}: ${summary}`);
    });
  });
