import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dangersOf } from './dangers';
import { MARKED, UNMARKED } from './testing/commands';

const command = (text: string) => ({ type: 'code', label: 'Command', text, isCommand: true });
const dangers = (...texts: string[]) => dangersOf({ details: texts.map(command) } as never);

describe.each(Object.entries(MARKED))('%s', (expected, commands) => {
  test.each(commands)('%j', (text) => {
    expect(dangers(text).sort()).toEqual(expected.split(', ').sort());
  });
});

test.each(UNMARKED)('%j is not marked', (text) => {
  expect(dangers(text)).toEqual([]);
});

test('every command of a request counts, each danger once, and no other detail', () => {
  expect(dangers('rm -r a', 'git push -f; rm -r b')).toEqual([
    'Deletes recursively',
    'Force-pushes',
  ]);
  const details = [
    { ...command('rm -r a'), isCommand: false },
    { type: 'patch', path: 'rm -r' },
  ];
  expect(dangersOf({ details } as never)).toEqual([]);
});

test('a danger is found under any stack of wrappers, and a mention of it under none', () => {
  const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
  const wrapper = fc.constantFrom<(text: string) => string>(
    (text) => `cd a && ${text}`,
    (text) => `( ${text} ) | cat`,
    (text) => `echo "$( ${text} )"`,
    (text) => `if true; then ${text}; fi`,
    (text) => `env A=1 timeout 5 bash -lc ${quote(text)}`,
    (text) => `ssh -p 22 host ${quote(text)}`,
    (text) => `docker exec -it -u app web sh -c ${quote(text)}`,
    (text) => `echo ${quote(text)} | sh`,
    (text) => `eval ${quote(text)}`,
  );
  fc.assert(
    fc.property(fc.array(wrapper, { maxLength: 4 }), (wrappers) => {
      const wrap = (text: string) => wrappers.reduce((inner, outer) => outer(inner), text);
      expect(dangers(wrap('git push -f'))).toEqual(['Force-pushes']);
      expect(dangers(wrap('echo "git push -f"'))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a command that is too long says so', () => {
  expect(dangers(`echo ${'x'.repeat(5_000_000)}`)).toEqual(['Too long to check']);
});

test.each(['$(', '"$(', '<(', '{ ', 'a|', 'eval ', 'env ', 'cmd /c ', 'iex ('])(
  '%j without end says that it could not be checked',
  (unit) => {
    expect(dangers(unit.repeat(40_000 / unit.length))).toEqual(['Could not be checked']);
  },
);

test('no stray syntax after a danger hides it without a word', () => {
  const piece = fc.constantFrom(...'\'"`$(){}[]<>|&;\\#\n @', '<<', 'if ', 'iex ', 'C:\\');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      expect(dangers(`rm -rf a\n${pieces.join('')}`)).toContain('Deletes recursively');
    }),
    { seed: 1, numRuns: 300 },
  );
});
