import { expect, test } from 'vitest';
import { type MarkdownNode, parseMarkdown } from './tree';

const textOf = (nodes: MarkdownNode[] = []): string =>
  nodes
    .map((node) => (typeof node === 'string' ? node : (node.code ?? textOf(node.children))))
    .join('');

test.each([
  ['R&amp;D &lt;b&gt; &copy; &#233; &#x1F600;', 'R&D <b> © é 😀'],
  ['# a &amp; b\n\n- **c &amp; d**\n\n| &lt; |\n|-|\n| &gt; |', 'a & bc & d<>'],
  ['&amp;lt; &#38;lt; \\&lt;', '&lt; &lt; &lt;'],
  ['a&copy=1 &unknown;', 'a&copy=1 &unknown;'],
  ['`&amp;`\n\n```\n&lt;\n```', '&amp;&lt;'],
  ['<http://a.test/?b&amp;c>', 'http://a.test/?b&amp;c'],
])('entities are decoded once, and not in code: %j', (source, shown) => {
  expect(textOf(parseMarkdown(source))).toBe(shown);
});

test('an address is decoded before it is checked', () => {
  const [paragraph] = parseMarkdown('[a](http://a.test/?b&amp;c) [d](&#106;avascript:e)') ?? [];
  expect(JSON.stringify(paragraph).match(/"href":"[^"]*"/g)).toEqual([
    '"href":"http://a.test/?b&c"',
  ]);
});

test.each([
  ['deep', `${'>'.repeat(40)} a`],
  ['deeper than the call stack', `${'>'.repeat(5_000)} a`],
  ['made of many elements', '`a`\n\n'.repeat(6_000)],
  ['full of hidden characters', '\u200B'.repeat(20_000)],
])('a text that is %s is left unformatted', (_, source) => {
  expect(parseMarkdown(source)).toBeUndefined();
});
