import { expect, test } from 'vitest';
import { parsePorts, terminalUrls } from './port-list';

test.each([
  '4096-4098',
  '4096, 4097, 4098,',
  ' 4096 4097;4098\n',
  '4096 – 4098',
  '4096..4098',
  'Ports 4096 to 4098.',
  '4098-4096',
  '4096, 4097 and 4098',
  '[4096, 4096-4098]',
  '４０９６－４０９８',
  ':4096, localhost:4097, http://127.0.0.1:4098/',
])('%j names three ports', (typed) => {
  expect(parsePorts(typed)).toEqual([4096, 4097, 4098]);
});

test.each([
  ['4096-4112', 'more than 16'],
  ['1-65535', 'more than 16'],
  ['4096-4105, 5000-5009', 'more than 16'],
  ['4096, 70000', '“70000”'],
  ['0', '“0”'],
  ['4096-', '“4096-”'],
  ['40g6', '“40g6”'],
])('%j is refused', (typed, cause) => {
  expect(() => parsePorts(typed)).toThrow(cause);
});

test("the address keeps its path on every port, and its own port's place", () => {
  const urls = (ports: string) =>
    terminalUrls({ url: 'http://[::1]:4096/agent', options: { ports } } as never);
  expect(urls('4097, 4096')).toEqual(['http://[::1]:4096/agent', 'http://[::1]:4097/agent']);
  expect(urls('5000-5015')).toHaveLength(17);
  expect(urls(' ')).toEqual([]);
});
