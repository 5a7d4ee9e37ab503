import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JsonlFollower } from './jsonl-follower';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, watch: vi.fn(real.watch) };
});

function follow(file = 'log.jsonl') {
  const folder = fs.mkdtempSync(join(tmpdir(), 'follower-'));
  const path = join(folder, file);
  const rows: unknown[] = [];
  const follower = new JsonlFollower(path, (row) => rows.push(row));
  onTestFinished(() => {
    follower.close();
    fs.rmSync(folder, { recursive: true });
  });
  return { folder, path, rows, follower };
}

test('each whole row arrives once, however the writes are cut, and a broken line costs itself', () => {
  const { path, rows, follower } = follow();
  const line = fc.oneof(fc.record({ text: fc.string({ unit: 'grapheme' }) }), fc.constant('{"cut'));
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, step) => {
      const text = lines.map((one) => `${typeof one === 'string' ? one : JSON.stringify(one)}\n`);
      const bytes = Buffer.from(text.join(''));
      for (let start = 0; start < bytes.length; start += step) {
        fs.appendFileSync(path, bytes.subarray(start, start + step));
        follower.read();
      }
      expect(rows.splice(0)).toEqual(lines.filter((one) => typeof one !== 'string'));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('an oversized line is skipped, and the next one is read', () => {
  const { path, rows, follower } = follow();
  fs.appendFileSync(path, `{"big":"${'x'.repeat(34 * 2 ** 20)}"}\n{"next":1}\n`);
  follower.read();
  expect(rows).toEqual([{ next: 1 }]);
});

test('a file is found in a folder that is made later', async () => {
  const { folder, path, rows } = follow('later/log.jsonl');
  fs.mkdirSync(join(folder, 'later'));
  fs.appendFileSync(path, '{"n":1}\n');
  await vi.waitFor(() => expect(rows).toEqual([{ n: 1 }]), 30_000);
});

test('a file is polled while the system refuses a watch', async () => {
  vi.mocked(fs.watch).mockImplementation(() => {
    throw Object.assign(new Error('No watches left'), { code: 'ENOSPC' });
  });
  onTestFinished(() => void vi.mocked(fs.watch).mockReset());
  const { path, rows } = follow();
  for (const n of [1, 2]) {
    fs.appendFileSync(path, `{"n":${n}}\n`);
    await vi.waitFor(() => expect(rows).toHaveLength(n), 30_000);
  }
});
