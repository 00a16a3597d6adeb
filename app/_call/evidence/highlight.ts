import { type HunkData, type HunkTokens, markEdits, parseDiff, tokenize } from 'react-diff-view';
import { refractor } from 'refractor';
import docker from 'refractor/docker';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';

for (const grammar of [docker, toml, tsx]) refractor.register(grammar);
refractor.alias({ javascript: ['mjs', 'cjs'], typescript: ['mts', 'cts'], rust: 'rs', c: 'h', cpp: ['cc', 'hpp'] });

/** react-diff-view expects the list of nodes that older refractors returned. */
const highlighter = { highlight: (text: string, language: string) => refractor.highlight(text, language).children };

/** Grammars backtrack on long lines, as in minified files. */
const MAX_COLOURED_LINE = 500;
const MAX_LINES_WITH_EDIT_MARKS = 200;
const SURROGATE = /[\uD800-\uDFFF]/;

export const parseHunks = (patch: string): HunkData[] =>
  parseDiff(`diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n${patch}`)[0]?.hunks ?? [];

/** `tokenize` fills in every line above a hunk, which is slow a million lines into a file. */
function movedToTop(hunk: HunkData): HunkData {
  let oldLine = 0;
  let newLine = 0;
  const changes = hunk.changes.map((change) =>
    change.type === 'normal'
      ? { ...change, oldLineNumber: ++oldLine, newLineNumber: ++newLine }
      : { ...change, lineNumber: change.type === 'delete' ? ++oldLine : ++newLine },
  );
  return { ...hunk, oldStart: 1, newStart: 1, changes };
}

function tokenizeHunk(hunk: HunkData, language: string): HunkTokens {
  const hunks = [movedToTop(hunk)];
  const lines = hunk.changes.map((change) => change.content);
  if (lines.some((line) => line.length > MAX_COLOURED_LINE)) return tokenize(hunks);
  // An edit mark can fall between the halves of a surrogate pair.
  const marksEdits = lines.length <= MAX_LINES_WITH_EDIT_MARKS && !lines.some((line) => SURROGATE.test(line));
  const enhancers = marksEdits ? [markEdits(hunks, { type: 'line' })] : [];
  if (!refractor.registered(language)) return tokenize(hunks, { enhancers });
  return tokenize(hunks, { enhancers, highlight: true, language, refractor: highlighter as never });
}

/** Tokens for every line of the hunks, by line number, coloured if the file's language is known. */
export function highlight(hunks: HunkData[], path: string): HunkTokens {
  const language = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const tokens: HunkTokens = { old: [], new: [] };
  for (const hunk of hunks) {
    const own = tokenizeHunk(hunk, language);
    for (const [index, line] of own.old.entries()) tokens.old[hunk.oldStart - 1 + index] ??= line;
    for (const [index, line] of own.new.entries()) tokens.new[hunk.newStart - 1 + index] ??= line;
  }
  return tokens;
}
