import fc from 'fast-check';
import { expect, test } from 'vitest';
import { highlight } from './highlight';

const coloured = (command: string) =>
  highlight(command).map(({ start, end, style }) => `${style} ${command.slice(start, end).trim()}`);

test('a substitution in a string is coloured as the command that it is', () => {
  expect(coloured('echo -n "a $(rm b) $C" | wc')).toEqual([
    'program echo',
    'option -n',
    'string "a',
    'operator $(',
    'program rm',
    'operator )',
    'string ',
    'variable $C',
    'string "',
    'operator |',
    'program wc',
  ]);
});

test('a comment is one only outside words and strings', () => {
  expect(coloured('ls a#b " #c" # d')).toEqual([
    'program ls',
    'string " #c"',
    'operator ',
    'comment # d',
  ]);
});

test('in PowerShell, a backslash does not escape a quote', () => {
  expect(coloured('Set-Location "C:\\a\\"; rm -r $b')).toEqual([
    'program Set-Location',
    'string "C:\\a\\"',
    'operator ;',
    'program rm',
    'option -r',
    'variable $b',
  ]);
});

test('whatever the text, the stretches are in order and within it', () => {
  const unit = fc.constantFrom(...'\'"`$(){}<>|&;\\#\n a😀', '<<a\n', 'iex ', '$(');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (command) => {
      const edges = [
        0,
        ...highlight(command).flatMap(({ start, end }) => [start, end]),
        command.length,
      ];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 300 },
  );
});
