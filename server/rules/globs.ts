import picomatch from 'picomatch';

/** picomatch would read these as a regular expression's groups or as quotes; here they are plain characters. */
const plainPunctuation = (glob: string) =>
  glob.replace(/\\.|[()|"+^$]/g, (found) => (found.length === 1 ? `\\${found}` : found));

function compile(glob: string, ignoreCase: boolean): RegExp {
  // Someone who writes a lone * means everything, slashes included.
  if (glob === '*') return /^/;
  const options = { dot: true, nonegate: true, noextglob: true, strictBrackets: true, debug: true };
  return picomatch.makeRe(plainPunctuation(glob.replace(/(?<=.)\/+$/, '')), {
    ...options,
    flags: ignoreCase ? 'is' : 's',
  });
}

const isExclusion = (glob: string): boolean => glob.startsWith('!');

export const withoutExclusionMark = (glob: string): string => glob.replace(/^!/, '');

/** Matches what any of the globs matches and none of those that start with `!` does. Throws on a bad glob. */
export function globMatcher(globs: string[], ignoreCase = false): (value: string) => boolean {
  const included = globs.filter((glob) => !isExclusion(glob)).map((glob) => compile(glob, ignoreCase));
  const excluded = globs.filter(isExclusion).map((glob) => compile(withoutExclusionMark(glob), ignoreCase));
  return (value) =>
    (included.length === 0 || included.some((glob) => glob.test(value))) && !excluded.some((glob) => glob.test(value));
}

/** The glob that matches this text alone, also in a list that is split at commas. */
export const literalGlob = (text: string): string =>
  // picomatch collapses a run of backslashes, so each gets brackets of its own.
  text.replace(/[\\*?[\]{}!,]/g, (char) => (char === '\\' ? '[\\\\]' : `\\${char}`));
