// One plain line from an agent's Markdown. A Markdown parser can take minutes on a hostile text,
// so these patterns read only one end of it.
import { oneLine } from './text';

const READ_CHARACTERS = 2_000;
const MAX_PREVIEW = 200;
/** "Done." says too little to stand alone. */
const MIN_SENTENCE = 12;

const FENCED_CODE = /^ *(```|~~~).*\n[\s\S]*?(?:^ *\1.*|(?![\s\S]))/gm;
const UNDERLINED_HEADING = /^.+\n(?:=+|-{2,}) *$/gm;
/** A heading, a bold label that serves as one, a table's row, or a line without a word. */
const NOT_PROSE = /^ *(?:#{1,6} .*|\*\*[^*\n.!?]{1,30}\*\*:? *|\|.*|[^\p{L}\p{N}\n]*)$/gmu;
const LIST_MARK = /^ *(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ x]\] )?/;
const BLOCK_BREAK = /\n\n+|\n(?= *(?:[-*+•]|\d{1,3}[.)]) )/;
const INLINE_MARK =
  /(`{1,3})(.+?)\1|\\([^\w\s])|!?\[([^[\]]*)\]\([^()]*\)|(?<![\p{L}\p{N}])(\*{1,3}|_{1,3}|~~)(\S|\S.*?\S)\5(?![\p{L}\p{N}])/gu;
const SENTENCE_BREAK = /(?<=[.!?؟]["'”’)]?) (?!\p{Ll})|(?<=[。！？])/u;
const QUESTION_END = /[?？؟]["'”’)]?$/;

function withoutMarks(text: string): string {
  return text.replace(
    INLINE_MARK,
    (_all, _ticks, code?: string, escaped?: string, link?: string, _mark?: string, inner = '') =>
      code ?? escaped ?? withoutMarks(link ?? inner),
  );
}

/** The paragraphs and list items, still with their marks. */
function blocksOf(markdown: string): string[] {
  return markdown
    .replace(/\r\n?/g, '\n')
    .replace(/^ *(?:> ?)+/gm, '')
    .replace(UNDERLINED_HEADING, '')
    .replace(NOT_PROSE, '')
    .split(BLOCK_BREAK)
    .filter((block) => block.trim());
}

function sentencesOf(block: string): string[] {
  const text = withoutMarks(block.trim().replace(LIST_MARK, '').replace(/\s+/g, ' '));
  return text.split(SENTENCE_BREAK);
}

/** The first line with a word in it, which in a plan is its title. */
export function firstLine(markdown: string): string {
  const start = markdown.slice(0, READ_CHARACTERS).replace(/^ *(?:#+ |```.*|~~~.*)/gm, '');
  return oneLine(withoutMarks(/\S.*/.exec(start)?.[0] ?? ''), MAX_PREVIEW);
}

/** The first sentence that says something: no heading, code or table, and none of Markdown's marks. */
export function firstSentence(markdown: string): string {
  const start = markdown.trimStart().slice(0, READ_CHARACTERS);
  let line = '';
  for (const sentence of blocksOf(start.replace(FENCED_CODE, '')).flatMap(sentencesOf)) {
    line = `${line} ${sentence}`.trim();
    if (line.length >= MIN_SENTENCE && !line.endsWith(':')) break;
  }
  return oneLine(line, MAX_PREVIEW) || firstLine(start);
}

/** The question in a message's last paragraph, or in the list of options that follows it. */
export function closingQuestion(markdown: string): string | undefined {
  const blocks = blocksOf(markdown.replace(FENCED_CODE, '').slice(-READ_CHARACTERS));
  const lastParagraph = blocks.findLastIndex((block) => !LIST_MARK.test(block));
  const question = blocks
    .slice(Math.max(lastParagraph, 0))
    .flatMap(sentencesOf)
    .find((sentence) => QUESTION_END.test(sentence));
  return question && oneLine(question, MAX_PREVIEW);
}

/** The line that matters in an agent's message: what it asks, or else how it begins. */
export function preview(markdown: string): string {
  return closingQuestion(markdown) ?? firstSentence(markdown);
}
