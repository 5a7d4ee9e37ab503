import type { AgentRequest } from './request';

const EMOJI = String.raw`\p{Extended_Pictographic}[\uFE0E\uFE0F\p{Emoji_Modifier}]?`;
/** Scripts whose ordinary spelling puts a joiner or a non-joiner after a letter. */
const JOINING = [
  'Arab',
  'Syrc',
  'Deva',
  'Beng',
  'Guru',
  'Gujr',
  'Taml',
  'Telu',
  'Knda',
  'Mlym',
  'Sinh',
]
  .map((script) => String.raw`\p{scx=${script}}`)
  .join('');

/** Invisible characters that belong where they are. */
const ORDINARY = [
  String.raw`\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F}`,
  String.raw`${EMOJI}(?:\u200D${EMOJI})*`,
  String.raw`[\d#*]\uFE0F\u20E3`,
  String.raw`[${JOINING}][\u200C\u200D]`,
].join('|');

/** Tabs and line ends are seen for what they are. A lone carriage return overwrites its line. */
const HIDDEN = String.raw`\r(?!\n)|(?![\t\n\r])[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]`;

const SCANNER = new RegExp(`${ORDINARY}|(${HIDDEN})`, 'gu');
const PLAIN = /^[\t\n -~]*$/;

/** One word in a right-to-left script. */
export const RIGHT_TO_LEFT = /([\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]+)/;

function* hiddenIn(text: string): Generator<RegExpExecArray> {
  if (PLAIN.test(text)) return;
  for (const match of text.matchAll(SCANNER)) if (match[1]) yield match;
}

/** A text as runs to show as they are, and hidden characters to show by code point. */
export function splitHidden(text: string): (string | { codePoint: string })[] {
  const parts: ReturnType<typeof splitHidden> = [];
  let end = 0;
  for (const { 0: character, index } of hiddenIn(text)) {
    const hex = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    parts.push(text.slice(end, index), { codePoint: `U+${hex}` });
    end = index + character.length;
  }
  return [...parts, text.slice(end)];
}

/** The same for places that take plain text only. */
export function spellOutHidden(text: string): string {
  return splitHidden(text)
    .map((part) => (typeof part === 'string' ? part : `<${part.codePoint}>`))
    .join('');
}

function hides(value: unknown): boolean {
  if (typeof value === 'string') return !hiddenIn(value).next().done;
  return Object.values(value ?? {}).some(hides);
}

/** Whether anything on a request's card holds a control, bidirectional or zero-width character. */
export function hidesCharacters({ wire: _wire, ...shown }: AgentRequest): boolean {
  return hides(shown);
}
