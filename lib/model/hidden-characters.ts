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

/** Cyrillic, Greek, Armenian, Cherokee, phonetic, full-width and mathematical twins of A to Z. */
const LOOK_ALIKE = String.raw`аеіјорсухѕһӏԁԛԝАВЕЅІЈКМНОРСТУХӀԚԜαικνορυϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧհոսօᎠᎡᎢᎪᎫᎬᎳᎷᎻᏀᏃᏙᏚᏞᏟᏢᏦᏴɑɡＡ-Ｚａ-ｚ\u{1D400}-\u{1D6A3}`;
const OTHER_ALPHABETS = String.raw`\p{sc=Cyrl}\p{sc=Grek}\p{sc=Armn}\p{sc=Cher}`;
const LOOK_ALIKE_LETTER = new RegExp(`[${LOOK_ALIKE}]`, 'gu');
const WORD = new RegExp(String.raw`[\p{sc=Latn}${OTHER_ALPHABETS}${LOOK_ALIKE}]+`, 'gu');
/** A letter that nobody would take for a Latin one. */
const NOT_LATIN = new RegExp(String.raw`[^\P{L}\p{sc=Latn}${LOOK_ALIKE}]`, 'u');

/** A character to show by its code point. */
export interface Mark {
  index: number;
  character: string;
  codePoint: string;
  isLookAlike: boolean;
}

function markOf(character: string, index: number, isLookAlike: boolean): Mark {
  const hex = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return { index, character, codePoint: `U+${hex}`, isLookAlike };
}

function* hiddenIn(text: string): Generator<Mark> {
  if (PLAIN.test(text)) return;
  for (const match of text.matchAll(SCANNER))
    if (match[1]) yield markOf(match[0], match.index, false);
}

/**
 * Finds the words that pass for Latin and are not. One with no Latin letter at all is an ordinary
 * word of its own language, unless the text around it is all Latin.
 */
function* lookAlikesIn(text: string): Generator<Mark> {
  if (text.search(LOOK_ALIKE_LETTER) < 0) return;
  const isLatinText = /[a-z]/i.test(text) && !NOT_LATIN.test(text);
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (PLAIN.test(word) || NOT_LATIN.test(word)) continue;
    // A letter on its own is a symbol, such as α, unless it is an option.
    const isWord = word.length > 1 || text[index - 1] === '-';
    if (!/[a-z]/i.test(word) && !(isLatinText && isWord)) continue;
    for (const letter of word.matchAll(LOOK_ALIKE_LETTER))
      yield markOf(letter[0], index + letter.index, true);
  }
}

/** The hidden characters and look-alike letters of a text, in order. */
export function marksIn(text: string): Mark[] {
  return [...hiddenIn(text), ...lookAlikesIn(text)].sort((a, b) => a.index - b.index);
}

/** Writes each as its code point, for places that take plain text only. */
export function spellOutHidden(text: string): string {
  let end = 0;
  const parts = marksIn(text).map(({ index, character, codePoint }) => {
    const before = text.slice(end, index);
    end = index + character.length;
    return `${before}<${codePoint}>`;
  });
  return parts.join('') + text.slice(end);
}

const WARNINGS: [find: typeof hiddenIn, warning: string][] = [
  [
    hiddenIn,
    'This holds hidden characters, shown here as code points. They can make text do something other than what it seems to.',
  ],
  [
    lookAlikesIn,
    'This holds look-alike letters from another alphabet, marked here with their code points. A name may not be the one that it seems to be.',
  ],
];

/** Does not recurse, since a server decides how deep a value is. */
function textsOf(value: unknown): string[] {
  const values = [value];
  for (const each of values)
    if (typeof each === 'object') for (const part of Object.values(each ?? {})) values.push(part);
  return values.filter((each) => typeof each === 'string');
}

/** What a request's card must say about characters that are not what they seem. */
export function textWarnings({ wire: _wire, ...shown }: AgentRequest): string[] {
  const texts = textsOf(shown);
  return WARNINGS.flatMap(([find, warning]) =>
    texts.some((text) => !find(text).next().done) ? warning : [],
  );
}

/** Whether anything on a request's card holds a hidden character or a look-alike letter. */
export function hidesCharacters(request: AgentRequest): boolean {
  return textWarnings(request).length > 0;
}
