import { expect, test } from 'vitest';
import { matchTerminals } from './terminals';

const LONG = 'A very long name | of a thread that goes on and on and on';

/** The first thread's terminal by its place in the list, or all that are possible. */
function match(names: (string | undefined)[], terminals: (string | undefined)[][]) {
  const threads = names.map((name) => ({ name, folder: '/shop' }));
  const candidates = terminals.map(([title, folder = '/shop'], pid) => {
    return { pid, title, folder, variables: {} };
  });
  const [found] = matchTerminals(threads, candidates);
  return 'sure' in found ? found.sure.pid : found.possible.map(({ pid }) => pid);
}

test.each([
  ['the only terminal in the folder of the only thread', [undefined], [[], ['', '/blog']], 0],
  ['the one whose title names it', ['Cart', 'Tax'], [['Tax | shop'], ['⠙ Cart | shop']], 1],
  ['one that waits', ['Cart', 'Tax'], [[], ['[ ! ] Action Required | Cart | shop']], 1],
  ['one whose title is cut', [LONG, 'Tax'], [[], [`${LONG.slice(0, 45)}... | shop`]], 1],
  ['one that resumed it from another folder', ['Cart'], [['Cart | shop', '/blog']], 0],
  ['the one that no other thread names', [undefined, 'Tax'], [['Tax | shop'], ['shop']], 1],
  ['unknown among two without titles', ['Cart', 'Tax'], [[], []], [0, 1]],
  ['unknown if two threads have one name', ['hi', 'hi'], [['hi | shop'], ['hi | shop']], [0, 1]],
  ['unknown beside a thread whose terminal has quit', ['Cart', 'Tax'], [[]], [0]],
  ['none if the only one shows another thread', ['Cart', 'Cart page'], [['Cart page | shop']], []],
])('a thread’s terminal is %s', (_, names, terminals, expected) => {
  expect(match(names, terminals)).toEqual(expected);
});
