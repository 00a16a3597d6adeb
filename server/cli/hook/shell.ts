/** Each match is a piece of a word or of the syntax between words. */
const PIECE = new RegExp(
  [
    /(?<blank>[ \t\r]+)/,
    /(?<heredoc><<-?(?!<)[ \t]*(?<delimiter>[^\s;&|()<>]+))/,
    /(?<redirect>\d*(?:&>>?|<<<|[<>]&|>>|>\||[<>])(?!\())/,
    /(?<opener>[$<>]?\(|`)/,
    /(?<separator>[\n;&|)])/,
    /'(?<literal>[^']*)'?/,
    /\$'(?<ansi>(?:[^'\\]|\\.)*)'?/,
    /\\(?<escaped>.?)/,
    /(?<plain>\$\{[^}]*\}|[^\s;&|()<>`'"\\$]+|.)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'sy',
);
const QUOTED_PIECE = /\\.|\$\(|[^"`\\$]+|./sy;
const MAX_DEPTH = 100;

export const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh']);

/**
 * The simple commands of a shell script, each as its words, those in substitutions too. Comments, redirections and
 * the text of here-documents are left out. Libraries that split words know neither of lines nor of here-documents.
 */
export function commandsOf(script: string): string[][] {
  const commands: string[][] = [];
  let at = 0;

  function take(pattern: RegExp): RegExpExecArray {
    pattern.lastIndex = at;
    const match = pattern.exec(script) as RegExpExecArray;
    at += match[0].length;
    return match;
  }

  function substitution(opener: string, depth: number): string {
    if (depth < MAX_DEPTH) readCommands(opener === '`' ? '`' : ')', depth + 1);
    return '$';
  }

  function readQuoted(depth: number): string {
    let text = '';
    while (at < script.length) {
      const [piece] = take(QUOTED_PIECE);
      if (piece === '"') break;
      text += piece === '$(' || piece === '`' ? substitution(piece, depth) : piece.replace(/^\\(["`$\\])/, '$1');
    }
    return text;
  }

  function skipHeredoc(delimiter: string): void {
    while (at < script.length) if (take(/[^\n]*\n?/y)[0].trim() === delimiter) return;
  }

  function readCommands(closer: string | undefined, depth: number): void {
    const heredocs: string[] = [];
    let words: string[] = [];
    let word: string | undefined;
    let isRedirected = false;
    const endWord = () => {
      if (word === undefined) return;
      if (!isRedirected) words.push(word);
      [word, isRedirected] = [undefined, false];
    };
    const endCommand = () => {
      endWord();
      if (words.length > 0) commands.push(words);
      words = [];
    };

    while (at < script.length) {
      if (word === undefined && script[at] === '#') {
        take(/[^\n]*/y);
        continue;
      }
      const { 0: piece, groups = {} } = take(PIECE);
      if (piece === closer) break;
      if (groups.blank || groups.redirect || groups.delimiter) {
        endWord();
        isRedirected ||= Boolean(groups.redirect);
        // What is fed to a shell is more script.
        if (groups.delimiter && !SHELLS.has(words[0] ?? '')) heredocs.push(groups.delimiter.replace(/['"\\]/g, ''));
      } else if (groups.separator || piece === '(') {
        endCommand();
        if (piece === '(') substitution(piece, depth);
        if (piece === '\n') heredocs.splice(0).forEach(skipHeredoc);
      } else if (groups.escaped !== '\n') {
        const text = groups.opener ? substitution(piece, depth) : piece === '"' ? readQuoted(depth) : undefined;
        word = (word ?? '') + (text ?? groups.literal ?? groups.ansi ?? groups.escaped ?? piece);
      }
    }
    endCommand();
  }

  readCommands(undefined, 0);
  return commands;
}
