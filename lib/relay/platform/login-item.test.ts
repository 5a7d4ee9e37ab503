import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { loginItem } from './login-item';
import { runProgram } from './programs';

vi.mock('./programs');

const LAUNCHER = '/home/R&D "100%" $USER/session-companion';
let home: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'login-'));
  for (const name of ['HOME', 'USERPROFILE', 'XDG_CONFIG_HOME']) vi.stubEnv(name, home);
  vi.stubEnv('PATH', ['/npx/node_modules/.bin', '/opt/bin'].join(delimiter));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

test.each([
  ['linux', String.raw`"/home/R&D \"100%%\" $$USER/session-companion" serve`, '"PATH=/opt/bin"'],
  ['darwin', '<string>/home/R&#38;D "100%" $USER/session-companion</', '<string>/opt/bin</'],
] as const)(
  'on %s, the launcher’s path stays text, and the PATH is one that lasts',
  (platform, ...parts) => {
    const item = loginItem(platform);
    item.add(LAUNCHER);
    for (const part of parts) expect(readFileSync(item.place, 'utf8')).toContain(part);
    item.remove();
    expect(item.exists()).toBe(false);
  },
);

test('a unit that systemd does not take is not left behind', () => {
  vi.mocked(runProgram).mockImplementationOnce(() => {
    throw new Error('No bus');
  });
  expect(() => loginItem('linux').add(LAUNCHER)).toThrow('No bus');
  expect(loginItem('linux').exists()).toBe(false);
});
