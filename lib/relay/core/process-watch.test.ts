import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchProcess } from './process-watch';

test.runIf(process.platform === 'linux')(
  'a killed process has ended, although its parent never collects it',
  async () => {
    const parent = spawn('sh', ['-c', 'sleep 60 & echo $!; exec sleep 60']);
    onTestFinished(() => void parent.kill());
    const pid = Number(String((await once(parent.stdout, 'data'))[0]));
    const [onParentExit, onExit] = [vi.fn(), vi.fn()];
    onTestFinished(watchProcess(parent.pid, onParentExit));
    watchProcess(pid, onExit);
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => onExit.mock.calls.length, { timeout: 15_000 }).toBe(1);
    expect(onParentExit).not.toHaveBeenCalled();
  },
  20_000,
);
