// Joiners and variation selectors are how emoji are spelt, so there they are left alone.
const EMOJI = String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?`;
const UNSEEN = String.raw`(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const pattern = (unseen: string) => new RegExp(`${EMOJI}(?:\\u200D${EMOJI})*|(${unseen})`, 'gu');

const IN_ONE_LINE = pattern(`[\\t\\n]|${UNSEEN}`);
const IN_MANY_LINES = pattern(`(?!\\r\\n)${UNSEEN}`);

interface TextPart {
  offset: number;
  text: string;
  /** `text` is then the character's code point, such as U+202E. */
  invisible: boolean;
}

/** Splits text around each character that cannot be seen or that changes the direction of its neighbours. */
export function splitInvisible(text: string, multiline = false): TextPart[] {
  const parts: TextPart[] = [];
  let offset = 0;
  const addPlain = (end: number) => {
    if (end > offset) parts.push({ offset, text: text.slice(offset, end), invisible: false });
  };
  for (const { 1: character, index } of text.matchAll(multiline ? IN_MANY_LINES : IN_ONE_LINE)) {
    if (character === undefined) continue;
    addPlain(index);
    const hex = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    parts.push({ offset: index, text: `U+${hex}`, invisible: true });
    offset = index + character.length;
  }
  addPlain(text.length);
  return parts;
}

/** For places that take a string and no elements: titles, labels, options, notifications. */
export const revealInvisible = (text: string, multiline = false): string =>
  splitInvisible(text, multiline)
    .map((part) => (part.invisible ? `[${part.text}]` : part.text))
    .join('');
