import { cpSync } from 'node:fs';
import { bash, openSession } from './servers/claude-code/installed-hook';
import type { Home } from './servers/relay/home';
import { serve } from './servers/serve';
import { Proposal } from './servers/talos/proposal';
import { CHROME_BUILD } from './support/chromium';
import { downloadedText } from './support/downloads';
import { Extension } from './support/extension';
import { answer, expect } from './support/fixtures';
import { test } from './support/relay';
import { eventsOf, readReleased, restoreEventLog, withTimesMovedToNow } from './support/released';

const RELEASE = '1.1.0';
const read = (name: string) => readReleased(name, RELEASE);
const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** Writes the relay's files into a home, with a port that is free here. Resolves to its address. */
async function restoreRelayFiles(home: Home): Promise<string> {
  const { url, close } = await serve({ handle: () => new Response() });
  await close();
  const files = JSON.parse(read('relay-files.json').replaceAll('{HOME}', inJson(home.folder)));
  files['.session-companion/relay.json'].port = Number(new URL(url).port);
  for (const [path, content] of Object.entries(files)) home.write(`~/${path}`, content as object);
  return url;
}

test('after setup, all that release 1.1.0 stored opens whole, and its pairing holds', async ({
  home,
  talosServer: talos,
}) => {
  const relayUrl = await restoreRelayFiles(home);
  const claudeSettings = home.read('~/.claude/settings.json');
  const [talosUrl, oldRelayUrl] = JSON.parse(read('settings-export.json')).connections.map(
    ({ url }: { url: string }) => url,
  );
  const moved = (json: string) =>
    json.replaceAll(talosUrl, talos.url).replaceAll(oldRelayUrl, relayUrl);
  const stored = JSON.parse(moved(withTimesMovedToNow(read('storage-local.json'))));

  // The same sessions as when the fixtures were made, so that the simulator gives the same ids.
  talos.version = '0.2.3';
  for (const title of ['Answered', 'Elsewhere']) talos.start(title);
  const workflowId = /proposal-(.+)-1$/.exec(stored.dismissed.keys[0])?.[1];
  const revises = { workflowId, version: 0 } as Proposal;
  new Proposal(talos.start('Proposing'), 'Find unused packages', { revises });
  talos.start('Replying').finish('Shall I go on?');
  talos.start('Left waiting').finish();

  // An earlier version in a folder of the user's own, to which Chrome ties the data.
  const [folder, profile] = [home.path('~/Downloads/companion'), home.path('~/chrome')];
  cpSync(CHROME_BUILD, folder, { recursive: true });
  const manifest = () => JSON.parse(home.read(`${folder}/manifest.json`) ?? '');
  home.write(`${folder}/manifest.json`, { ...manifest(), version: RELEASE });
  const old = await Extension.launch({ folder, profile });
  await restoreEventLog(old, RELEASE);
  await old.store(stored);
  await old.close();

  const setup = await home.companion('setup', '--extension', folder);
  expect(setup).toMatchObject({ code: 0, stdout: expect.stringContaining('stay paired') });
  expect(home.read('~/.claude/settings.json')).toBe(claudeSettings);
  expect(manifest().version).not.toBe(RELEASE);
  const extension = await Extension.launch({ folder, profile });
  await extension.open(talos.signInLink());
  const inbox = await extension.open('/popup.html?window');
  await expect.poll(() => extension.tooltip()).toContain('Nothing waiting');
  await expect(inbox.getByRole('textbox', { name: 'Unsent text' }).first()).toHaveValue(
    'Aurora “borealis”',
  );

  const relay = stored.settings.connections[1];
  const panel = await extension.open(`/panel.html?connection=${relay.id}&session=one`);
  await expect(panel.getByRole('row', { name: 'UserPromptSubmit' })).toBeVisible();
  const logged = eventsOf(await downloadedText(panel, 'Export'));
  const events = eventsOf(read('events-export.jsonl'));
  // A mark for the time in between may follow them.
  expect(logged.slice(0, events.length)).toEqual(events);

  await inbox.bringToFront();
  const hook = openSession(home, 'two')(bash('make'));
  await answer(inbox.getByRole('article'), 'Allow once');
  expect((await hook).stdout).toContain('"behavior":"allow"');

  await inbox.getByRole('tab', { name: 'Sessions' }).click();
  await inbox.getByRole('button', { name: 'Replying' }).first().click();
  await expect(inbox.getByRole('textbox').last()).toHaveValue('Yes, and add tests');

  await inbox.getByRole('tab', { name: 'History' }).click();
  const { decisions } = JSON.parse(read('history-export.json'));
  await expect
    .poll(async () => JSON.parse(await downloadedText(inbox, 'Export')).decisions)
    .toEqual([
      expect.objectContaining({ asked: expect.stringContaining('make') }),
      expect.objectContaining({ asked: 'Run a command: npm publish', where: 'elsewhere' }),
      ...decisions,
    ]);
  const options = await extension.open('/options.html');
  expect(JSON.parse(await downloadedText(options, 'Export settings'))).toMatchObject(
    stored.settings,
  );
  await extension.close();

  expect((await home.companion('uninstall')).stdout).toContain(`Left ${folder}`);
});
