// The built relay on Node for Windows, under Wine. The browser runs on this machine.
import { existsSync, readdirSync } from 'node:fs';
import { linkIn } from '../servers/relay/home';
import { Extension } from '../support/extension';
import { answer, expect, test } from '../support/fixtures';
import { pairExtension } from '../support/relay';
import { HOME, TOOLS, Wine } from './wine';

const STATE = `${HOME}\\.session-companion`;
const PACKAGE = String.raw`node C:\package\relay\session-companion.cjs`;
const LAUNCHER = `"${STATE}\\session-companion.cmd"`;
const RUN_KEY = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Run`;
const QUIET = { code: 0, stdout: '', stderr: '' };

let wine: Wine;
test.beforeEach(() => {
  wine = Wine.start();
});
test.afterEach(() => wine.close());

function hook(event: object) {
  return wine.run(
    'claude hook',
    JSON.stringify({ hook_event_name: 'PermissionRequest', ...event }),
  );
}

test('on Windows, the relay is set up, answers a hook, and is removed', async () => {
  const setup = await wine.run(`${PACKAGE} setup --port 0 --start-at-login`);
  expect(setup).toMatchObject({ code: 0, stderr: '' });
  expect((await wine.run(`reg query ${RUN_KEY}`)).stdout).toMatch(
    /"C:.*session-companion\.cmd" start/,
  );
  const extension = await Extension.launch({ folder: wine.path(`${STATE}\\extension`) });
  await pairExtension(extension, linkIn(setup));
  const inbox = await extension.open('/popup.html?window');
  const card = inbox.getByRole('article');
  const make = { tool_name: 'Bash', tool_input: { command: 'make' } };

  await test.step('a hook is answered in the browser, with no POSIX shell', async () => {
    const asking = hook(make);
    await answer(card, 'Allow once');
    expect((await asking).stdout).toContain('"behavior":"allow"');
    expect(await wine.run(`${LAUNCHER} status`)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Relay: running.*login: on.*1 session.*Chrome, .*, connected/s),
    });
  });

  await test.step('a card shows a local file’s old text, and does not open a network path', async () => {
    // Wine serves a share from a folder of its own, so no network is involved.
    for (const [path, isRead] of [
      [`${HOME}\\shop\\notes.txt`, true],
      [String.raw`\\fileserver.invalid\share\notes.txt`, false],
    ] as const) {
      wine.write(path, 'Old words\n');
      const asking = hook({
        tool_name: 'Write',
        tool_input: { file_path: path, content: 'New words\n' },
      });
      await expect(card).toContainText('New words');
      await expect(card.getByText('Old words')).toHaveCount(Number(isRead));
      await expect(card.getByText(/network/i)).toHaveCount(Number(!isRead));
      await answer(card, 'Deny');
      await asking;
    }
  });
  await extension.close();

  await test.step('a program that takes the pipe hears nothing, and decides nothing', async () => {
    expect((await wine.run(`${LAUNCHER} stop`)).stdout).toContain('has stopped');
    const listener = wine.run(`node ${TOOLS}\\other-listener.cjs`);
    await expect.poll(() => existsSync(wine.path(`${TOOLS}\\listening`))).toBe(true);
    expect(await hook(make)).toEqual(QUIET);
    expect((await listener).stdout).not.toContain('make');
  });

  await test.step('a session starts the relay, and setup updates it in place', async () => {
    expect(await hook({ hook_event_name: 'SessionStart' })).toEqual(QUIET);
    await expect.poll(async () => (await wine.run(`${LAUNCHER} status`)).code).toBe(0);
    expect(await wine.run(`${PACKAGE} setup`)).toMatchObject({ code: 0, stderr: '' });
  });

  await test.step('uninstall leaves nothing, and an open session stays quiet', async () => {
    expect(await wine.run(`${LAUNCHER} uninstall`)).toMatchObject({ code: 0, stderr: '' });
    await expect.poll(() => readdirSync(wine.path(HOME)).sort()).toEqual(['.claude', 'shop']);
    expect(wine.read(`${HOME}\\.claude\\settings.json`)).not.toContain('companion');
    expect((await wine.run(`reg query ${RUN_KEY}`)).stdout).not.toContain('companion');
    expect(await hook(make)).toEqual(QUIET);
  });
});
