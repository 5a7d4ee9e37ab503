import fc from 'fast-check';
import { expect, test } from 'vitest';
import { colour } from './colour';

function tokens(language: string, ...lines: string[]) {
  return colour({ language, blocks: [lines] })?.[0]?.map((ranges, index) =>
    ranges.map(({ start, end, style }) => `${style.slice(7)} ${lines[index]?.slice(start, end)}`),
  );
}

test('a file’s extension names its language, and a comment keeps its colour across lines', () => {
  expect(tokens('ts', '/* a', 'b */', 'return "<b>&amp;";')).toEqual([
    ['comment /* a'],
    ['comment b */'],
    ['operator return', 'string "<b>&amp;"'],
  ]);
});

test.each(['xyz', 'constructor', '__proto__', ''])('“%s” is no language', (language) => {
  expect(tokens(language, 'return 1')).toBeUndefined();
});

test('ranges are in order, and stay within their line', () => {
  const word = fc.constantFrom('"', '`', '${', '}', '/*', '*/', '#', '<a ', '>', 'if ', '\r', '😀');
  const lines = fc.array(fc.string({ unit: word }), { minLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom('tsx', 'py', 'html', 'md', 'yml'), lines, (language, block) => {
      const coloured = colour({ language, blocks: [block] })?.[0] ?? [];
      expect(coloured).toHaveLength(block.length);
      coloured.forEach((ranges, index) => {
        const edges = [...ranges.flatMap(({ start, end }) => [start, end]), block[index]?.length];
        expect(edges).toEqual(edges.toSorted((a = 0, b = 0) => a - b));
      });
    }),
    { seed: 1 },
  );
});
