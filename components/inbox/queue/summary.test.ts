import { expect, test } from 'vitest';
import type { AgentRequest } from '@/lib/model/request';
import { summarize } from './summary';

test.each([
  ['.env', '.env'],
  ['src/a.ts', 'src/a.ts'],
  ['/etc/hosts', '/etc/hosts'],
  ['/home/dev/work/storefront/src/cart/total.ts', '…/cart/total.ts'],
  ['C:\\work\\storefront\\src\\a.ts', '…\\src\\a.ts'],
])('the row of an edit of %s keeps the file’s name in view', (path, gist) => {
  const details = [{ type: 'change', path, before: 'a', after: 'b' }];
  const request = { kind: 'approval', title: 'Edit a file', details } as AgentRequest;
  expect(summarize(request).gist).toBe(gist);
});
