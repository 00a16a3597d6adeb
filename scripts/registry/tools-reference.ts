import { tools } from '../../server/tools/registry';
import type { Tool } from '../../server/tools/tool';
import { type Field, fieldsOf, type Schema, schemaOf, typeText } from './type-text';

const INTRODUCTION = `<!-- Generated from the tool registry by \`npm run generate\`. Do not edit. -->

# Tools

Each tool has the same name, parameters and result over [HTTP](api.md), [MCP](mcp.md), the [typed client](client.md) and
[\`countersign call\`](cli.md#call). An optional parameter that is \`null\` or \`""\` counts as absent, and an unknown one is
\`invalid-params\`. Paths in parameters are relative to the repository's top level.

With no [rules](rules.md), \`vcs.read\` tools run at once and the others wait for a person.`;

const COMMON_ERRORS = {
  denied: 'A person or a rule refused the call. The message has the reason.',
  expired: 'Nobody decided in time. The agent may ask again.',
  cancelled: 'The agent withdrew the call, or was revoked.',
  interrupted: 'The call was cut short. The message says what was found afterwards.',
  'git-error': "Git refused or failed. The message includes git's own.",
  'outside-workspace': 'A path lies outside the folders that the agent may reach.',
  'repo-required': 'The call names no `repo`, and the agent has no default one.',
  'not-a-repository': '`repo` is not inside a git working tree.',
  'unsafe-repo': "The repository's config could start a program or change the outcome. The message names the key.",
  timeout: 'Git ran past its time limit and was stopped.',
};

/** Markdown would drop `<email>` as a tag, outside of code. */
const prose = (text: string) => text.replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found));
const row = (cells: string[]) =>
  `| ${cells.map((cell) => prose(cell).replaceAll('|', '\\|').replace(/\s+/g, ' ')).join(' | ')} |`;
const table = (head: string[], rows: string[][]) =>
  rows.length === 0 ? [] : [[row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n')];

const label = ({ name, required }: Field) => `${name}${required ? '' : '?'}`;
const fieldTable = (title: string, schema: Schema) =>
  table(
    [title, 'Type', 'Meaning'],
    fieldsOf(schema).map((field) => [
      `\`${label(field)}\``,
      `\`${typeText(field.schema, label)}\``,
      field.schema.description ?? '',
    ]),
  );
const errorTable = (errors: Record<string, string>) =>
  table(
    ['Error', 'Meaning'],
    Object.entries(errors).map(([code, meaning]) => [`\`${code}\``, meaning]),
  );

/** The text of docs/tools.md. */
export function toolsReference(): string {
  const entries = Object.entries(tools as Record<string, Omit<Tool, 'plan' | 'inspect'>>);
  const overview = entries.map(([name, { actionClass, destructive }]) => [
    `[\`${name}\`](#${name})`,
    `\`${actionClass}\``,
    destructive ? 'yes' : 'no',
  ]);
  const sections = entries.flatMap(([name, { description, params, result, errors }]) => [
    `## ${name}`,
    prose(description),
    ...fieldTable('Parameter', schemaOf(params, 'input')),
    ...fieldTable('Result', schemaOf(result, 'output')),
    ...errorTable(errors),
  ]);
  const blocks = [INTRODUCTION, ...table(['Tool', 'Class', 'Can discard work'], overview), ...sections];
  return `${[...blocks, '## Errors of every tool', ...errorTable(COMMON_ERRORS)].join('\n\n')}\n`;
}
