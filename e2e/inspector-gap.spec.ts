import { SavedSession } from './servers/claude-code/saved-session';
import { OpenCode2Simulator } from './servers/opencode-2/simulator';
import { RelayClient } from './servers/relay/client';
import { serve } from './servers/serve';
import { expect } from './support/fixtures';
import { choose, expectDiagnosis, rows, view } from './support/panel';
import { test } from './support/relay';

test('a session that finished while the worker was away is not called free of problems', async ({
  extension,
}) => {
  const opencode = new OpenCode2Simulator();
  const { url, close } = await serve(opencode);
  const secret = opencode.auth.password;
  await extension.configure([{ id: 'laptop', kind: 'opencode', name: 'Laptop', url, secret }]);
  await expect.poll(() => extension.tooltip()).toContain('Nothing waiting');
  const session = opencode.create('Writer');
  session.prompt('Run the tests');
  const wait = session.shell('npm test');
  const panel = await extension.open('/panel.html');
  await choose(panel, 'Writer');
  await expect(rows(panel).last()).toContainText('permission.asked');

  await extension.killWorker();
  opencode.reply(wait, 'once');
  session.finish('They pass.');
  await extension.wakeWorker();

  await expectDiagnosis(panel, /^Finished/);
  const shown = panel.getByRole('tabpanel');
  await expect(shown).toContainText('may lack this session’s latest events');
  await expect(shown).not.toContainText(/No problems found|never resolved/);
  await close();
});

test('a terminal’s earlier turns are read from its record, and time with the log off is marked', async ({
  extension,
  home,
}) => {
  const { url, token: secret } = await RelayClient.pair(await home.setUp());
  const connection = { id: 'relay', kind: 'relay', name: 'Relay', url, secret };
  const session = new SavedSession(home);
  session.save('First', ['1 passed'], 'One is done.');
  await session.start();
  await extension.configure([connection]);
  const id = new URLSearchParams({ connection: 'relay', view: 'transcript', session: session.id });
  const panel = await extension.open(`/panel.html?${id}`);
  const shown = panel.getByRole('tabpanel');
  await expect(shown).toContainText(/First.*1 passed.*One is done\..*Turn finished/);
  await expect(shown).not.toContainText('missing');

  await extension.configure([connection], { log: { enabled: false } });
  for (const name of ['Events', 'Timeline', 'Transcript']) {
    await view(panel, name);
    await expect(shown).toContainText('Later events are missing: the log is off');
  }
  await session.run('Second', ['2 passed'], 'Two are done.');
  await extension.configure([connection]);
  await expect(shown.locator('.prompt')).toHaveText([/First/, /Second/]);
  await expect(shown).not.toContainText('missing');

  await test.step('a resumed session whose record is out of reach is not shown as whole', async () => {
    const resumed = new SavedSession(home);
    resumed.save('Yesterday', [], 'Done.');
    await resumed.start();
    const key = await panel.locator(`option[value$="${resumed.id}"]`).getAttribute('value');
    await home.companion('stop');
    await expect(panel.getByRole('alert')).toContainText('is not connected');
    await expect(panel.getByRole('alert')).not.toContainText('missing');
    await panel.getByRole('combobox', { name: 'Session' }).selectOption(key);
    await expect(panel.getByRole('alert')).toContainText('Earlier events may be missing');
  });
});
