import { parseJson } from './text';

/** The index of the quote that closes the string at `start`, or else of the end of its line. */
export function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n')
    at += text[at] === '\\' && text[at + 1] !== '\n' ? 2 : 1;
  return at;
}

/** Closes what a cut left open, so that the event's type and ids can still be read. */
export function closeCutJson(text: string): string {
  let closers = '';
  let upToLastValue = { end: 0, closers };
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === '{') closers = `}${closers}`;
    else if (character === '[') closers = `]${closers}`;
    else if (character === '}' || character === ']') closers = closers.slice(1);
    else if (character === ',') upToLastValue = { end: at, closers };
  }
  const candidates = [
    `${text}"${closers}`,
    text.slice(0, upToLastValue.end) + upToLastValue.closers,
  ];
  return candidates.find((candidate) => parseJson(candidate) !== undefined) ?? text;
}
