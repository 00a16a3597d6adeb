// The rules of git-check-ref-format(1).
// biome-ignore lint/suspicious/noControlCharactersInRegex: git forbids exactly these
const FORBIDDEN = /[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|^\/|[/.]$/;

export const BRANCHES = 'refs/heads/';
export const TAGS = 'refs/tags/';
export const REMOTES = 'refs/remotes/';

/** For a full name, such as `refs/heads/main`. */
export const isValidRefName = (ref: string): boolean => ref.startsWith('refs/') && !FORBIDDEN.test(ref);

export const isObjectId = (text: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/i.test(text);

export const shortName = (ref: string): string => ref.replace(/^refs\/(heads|tags|remotes)\//, '');

export const shortId = (id: string): string => id.slice(0, 8);

/** Why a new branch may not have this name: git refuses it, or people and programs would take it for something else. */
export function branchNameFault(name: string, remotes: string[]): string | undefined {
  if (name.startsWith('-')) return 'it starts with a dash';
  if (/[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u.test(name))
    return 'it holds a space or an invisible character';
  if (!isValidRefName(BRANCHES + name)) return 'git does not allow it (see git-check-ref-format)';
  if (name.split('/').some((part) => Buffer.byteLength(part) > 250) || name.length > 1000) return 'it is too long';
  if (name === '@' || /^head$/i.test(name) || /^(FETCH|ORIG|MERGE|REBASE|REVERT|CHERRY_PICK|BISECT)_HEAD$/.test(name)) {
    return 'git gives that name a meaning of its own';
  }
  if (/^(refs|heads|tags|remotes)\//.test(name)) return 'it reads as the full name of another ref';
  if (isObjectId(name)) return 'it reads as a commit id';
  const remote = remotes.find((each) => name.startsWith(`${each}/`));
  return remote && `it reads as a branch of the remote ${remote}`;
}
