import { expect, test, vi } from 'vitest';
import { call } from '@/lib/browser/page/inbox-client';
import type { WaitingRequest } from '@/lib/model/inbox';
import { sendBatch } from './send-batch';

vi.mock('@/lib/browser/page/inbox-client');

function approval(id: string, alsoSettles: string[]): WaitingRequest {
  const choices = [{ id: 'deny', role: 'refuse', alsoSettles }];
  return { key: id, connectionId: 'c', request: { id, sessionId: 's', choices } } as WaitingRequest;
}

test('a denial that settles others counts for them, unless it fails', async () => {
  const failed = { status: 'failed', message: 'No.' } as const;
  vi.mocked(call).mockResolvedValueOnce(failed).mockResolvedValue({ status: 'done' });
  const results: string[] = [];
  const batch = [approval('a', ['b', 'c']), approval('b', ['c']), approval('c', [])];
  await sendBatch(batch, 'refuse', (key, { status }) => results.push(`${key} ${status}`));
  expect(results).toEqual(['a failed', 'b done', 'c done']);
  expect(vi.mocked(call).mock.calls.map(([, key]) => key)).toEqual(['a', 'b']);
});
