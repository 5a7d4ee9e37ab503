import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { isSlowToParse } from './bash';
import { looksLikeWindows, windowsTokens } from './windows';

/** Colour is not worth a slow page. */
const MAX_CHARACTERS = 5_000;
const MAX_DEPTH = 20;

type Style = 'program' | 'option' | 'string' | 'variable' | 'operator' | 'comment' | 'plain';
type Paint = (start: number, end: number, style: Style) => void;

export interface Highlight {
  start: number;
  end: number;
  style: Style;
}

const STYLES: Partial<Record<SyntaxNode['type'], Style>> = {
  Script: 'operator',
  Command: 'plain',
  Word: 'plain',
  Redirect: 'operator',
  HereString: 'operator',
  HereDoc: 'operator',
  HereDocBody: 'plain',
  SingleQuoted: 'string',
  DoubleQuoted: 'string',
  AnsiCQuoted: 'string',
  SimpleExpansion: 'variable',
  ParameterExpansion: 'variable',
  CommandExpansion: 'operator',
  ProcessSubstitution: 'operator',
};

/** The coloured stretches of a command, in order. */
export function highlight(command: string): Highlight[] {
  if (command.length > MAX_CHARACTERS || isSlowToParse(command)) return [];
  const styles = new Array<Style>(command.length).fill('plain');
  const paint: Paint = (start, end, style) => styles.fill(style, start, end);
  if (looksLikeWindows(command)) paintWindows(command, paint);
  else paintBash(parse(command), paint, 0);
  // The parser has no node for a comment: it is a `#` that belongs to no word.
  for (const { index } of command.matchAll(/(?<!\S)#/g)) {
    const end = command.indexOf('\n', index);
    if (styles[index] === 'operator') paint(index, end < 0 ? command.length : end, 'comment');
  }

  const runs: Highlight[] = [];
  styles.forEach((style, start) => {
    const last = runs.at(-1);
    if (last?.style === style) last.end++;
    else runs.push({ start, end: start + 1, style });
  });
  return runs.filter(({ style }) => style !== 'plain');
}

/** Children paint over their parent, so what is left of a script is its operators and keywords. */
function paintBash(node: SyntaxNode, paint: Paint, depth: number, isName = false): void {
  // The positions of a script in escaped backticks are not those of the command.
  if (depth > MAX_DEPTH || (node.type === 'Script' && node.source)) return;
  const isOption = node.type === 'Word' && node.text.startsWith('-');
  const style = isName ? 'program' : isOption ? 'option' : STYLES[node.type];
  if (style) paint(node.pos, node.end, style);
  forEachChild(node, (child) =>
    paintBash(child, paint, depth + 1, node.type === 'Command' && child === node.name),
  );
}

function paintWindows(command: string, paint: Paint): void {
  let isFirst = true;
  for (const { kind, text, start } of windowsTokens(command)) {
    if (kind === 'space') continue;
    paint(start, start + text.length, kind === 'word' ? styleOfWord(text, isFirst) : 'operator');
    isFirst = kind === 'operator' || kind === 'open' || text === '=';
  }
}

function styleOfWord(word: string, isFirst: boolean): Style {
  if (/^@?['"]/.test(word)) return 'string';
  if (/^(\$|%\w)/.test(word)) return 'variable';
  if (isFirst) return 'program';
  return /^(-|\/\w$)/.test(word) ? 'option' : 'plain';
}
