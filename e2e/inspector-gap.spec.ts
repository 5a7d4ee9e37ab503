import { OpenCode2Simulator } from './servers/opencode-2/simulator';
import { serve } from './servers/serve';
import { expect, test } from './support/fixtures';
import { choose, expectDiagnosis, rows } from './support/panel';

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
