/** An escape, a character class, or any other character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|./gs;

/** A comma separates nothing when it is escaped, or inside a glob's braces or brackets. */
function splitAtCommas(text: string): string[] {
  const values: string[] = [];
  let value = '';
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '{') depth++;
    if (token === '}' && depth > 0) depth--;
    if (token === ',' && depth === 0) {
      values.push(value);
      value = '';
    } else value += token;
  }
  return [...values, value];
}

export const parseGlobList = (text: string): string[] =>
  splitAtCommas(text)
    .map((value) => value.trim())
    .filter(Boolean);

/** A rule from YAML or the API may hold a bare comma, which must not become a separator when the rule is edited. */
export const formatGlobList = (globs: string[]): string =>
  globs.map((glob) => splitAtCommas(glob).join('\\,')).join(', ');
