import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from './support/fixtures';

test('with no display, the demo answers a request, reviews a turn and replies to it', async () => {
  const { DISPLAY, WAYLAND_DISPLAY, ...env } = process.env;
  test.skip(process.platform !== 'linux', 'Other systems always have a display.');
  // `npm start` would first rebuild the folder that other tests are using.
  const { stdout } = await promisify(execFile)('npx', ['tsx', 'e2e/demo/main.ts'], { env });
  expect(stdout).toContain('Badge: 8');
  expect(stdout).toMatch(/The server received .*"approvato":true/);
  expect(stdout).toContain('The agent carried on');
  expect(stdout).toMatch(/Changes 3 files .* 1 command failed/);
  expect(stdout).toMatch(/The server received .*> src\/cart.ts:5: .*below zero/);
});
