import { spawnSync } from 'node:child_process';
import { afterEach, expect, test, vi } from 'vitest';
import { isSameProcess, ttyOf } from './process';

vi.mock('node:child_process');
afterEach(() => vi.restoreAllMocks());

function pretend(platform: NodeJS.Platform, stdout: string): void {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.mocked(spawnSync)
    .mockClear()
    .mockReturnValue({ stdout } as never);
}

test('on Windows, a process that began after the record is another', () => {
  const began = Date.UTC(2020, 0, 1);
  pretend('win32', `4:132000000000000000\r\n${process.pid}:132223104000000000\r\n`);
  expect(isSameProcess(process.pid, undefined, Date.now())).toBe(true);
  expect(spawnSync).not.toHaveBeenCalled();
  expect(isSameProcess(process.pid, undefined, began + 500)).toBe(true);
  expect(isSameProcess(process.pid, undefined, began - 500)).toBe(false);
  expect(spawnSync).toHaveBeenCalledOnce();
});

test.each([
  ['Wed Jan  1 00:00:00 2020   \n', true],
  ['Thu Jan  2 00:00:00 2020   \n', false],
  ['', true],
])('on macOS, when ps prints %j, the process is the same: %s', (stdout, isSame) => {
  pretend('darwin', stdout);
  expect(isSameProcess(process.pid, 'Wed Jan  1 00:00:00 2020', 0)).toBe(isSame);
});

test.each([
  ['ttys003 \n', '/dev/ttys003'],
  ['??      \n', undefined],
])('on macOS, the terminal %j is %s', (stdout, device) => {
  pretend('darwin', stdout);
  expect(ttyOf(1)).toBe(device);
});
