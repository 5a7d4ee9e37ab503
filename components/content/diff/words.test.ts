import { expect, test } from 'vitest';
import { compareTexts } from './lines';
import { changedWords } from './words';

function marked(before: string, after: string) {
  const lines = compareTexts(before, after);
  const words = changedWords(lines);
  return lines.flatMap(
    (line) => words.get(line)?.flatMap(({ start, end }) => line.text.slice(start, end) || []) ?? [],
  );
}

test.each([
  ['a word', 'const limit = 10;', 'const limit = 250;', ['10', '250']],
  ['neighbouring words as one', 'say a b to the world', 'say c d to the world', ['a b', 'c d']],
  ['whole words of any script', 'le café est chaud', 'le thé est chaud', ['café', 'thé']],
  ['indentation', '  return a;', '\treturn a;', ['  ', '\t']],
  ['past an added line', 'call(a, b);\n', '// why\ncall(a, c);\n', ['b', 'c']],
  ['past a removed line', '// why\ncall(a, b);\n', 'call(a, c);\n', ['b', 'c']],
  ['nothing in a rewrite', 'one thing here', 'quite another matter', []],
  ['nothing across an unchanged line', 'call(a, b);\nx\ny\n', 'x\ny\ncall(a, c);\n', []],
])('marks %s', (_, before, after, words) => {
  expect(marked(before, after)).toEqual(words);
});
