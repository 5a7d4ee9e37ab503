const MIN_CHARACTERS = 80;
const TOKEN = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\s#.*|\[\[|\]\]|[(){}]|&&|\|[|&]?|>\|/g;

/**
 * Where the stages of a long one-line pipeline or chain start. This decides a card's height, so it
 * cannot wait for the parser to load. A mistake here only breaks a line in an odd place.
 */
export function stageStarts(command: string): number[] {
  const starts = [0];
  if (command.length <= MIN_CHARACTERS || command.trimEnd().includes('\n')) return starts;
  let depth = 0;
  for (const { 0: token, index } of command.matchAll(TOKEN)) {
    if (/^[[({]/.test(token)) depth++;
    else if (/^[\])}]/.test(token)) depth--;
    else if (/^[&|]/.test(token) && depth === 0 && index > 0) starts.push(index);
  }
  return starts;
}
