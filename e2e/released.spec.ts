import { downloadedText } from './support/downloads';
import { card, expect, openSession, test } from './support/fixtures';
import {
  eventsOf,
  readReleased,
  releasedPath,
  restoreEventLog,
  withTimesMovedToNow,
} from './support/released';
import { DATABASE, TARGETS, TICKET_FORM } from './support/requests';

/** The released storage, with its connections moved to servers that the test started. */
function releasedStorage(...urls: string[]) {
  const stored = JSON.parse(withTimesMovedToNow(readReleased('storage-local.json')));
  for (const [index, url] of urls.entries()) stored.settings.connections[index].url = url;
  return stored;
}

test('released settings, secrets, drafts and history open whole', async ({
  extension,
  talosServer: talos,
  noorden,
}) => {
  // The same steps as when the fixtures were made, so that the simulators give the same ids.
  talos.start('Draft question').question(DATABASE, TARGETS);
  talos.start('Draft form').elicit(TICKET_FORM);
  talos.start('Draft plan').plan('# Plan\n\n- one');
  talos.start('Draft message');
  const claims = noorden.addSession({ title: 'Claims triage' });
  noorden.answerElsewhere(claims, noorden.askConfirmation(claims, 'bash'));
  noorden.askCustomTool(claims, 'quote', { policy: 7 });

  const stored = releasedStorage(talos.url, noorden.url);
  await extension.open(talos.signInLink());
  await extension.store(stored);
  await extension.expectBadge('4');

  const inbox = await extension.open('/popup.html?window');
  const question = card(inbox, 'Draft question');
  await expect(question.getByRole('radio', { name: 'Postgres' })).toBeChecked();
  await expect(question.getByRole('checkbox', { name: 'Linux' })).toBeChecked();
  await expect(question.getByRole('textbox').last()).toHaveValue('FreeBSD, s’il vous plaît');
  await expect(card(inbox, 'Draft form').getByLabel('Title')).toHaveValue('Half a ticket');
  await expect(card(inbox, 'Draft form').getByLabel('Points')).toHaveValue('3');
  await expect(card(inbox, 'Draft plan').getByRole('textbox')).toHaveValue('Split step one');
  await expect(card(inbox, 'Claims triage').getByRole('textbox')).toHaveValue('{"premium": 42.50}');
  await openSession(inbox, 'Draft message');
  await expect(inbox.getByRole('textbox', { name: 'Message' })).toHaveValue(
    'Also update the changelog',
  );
  await expect(inbox.getByRole('button', { name: 'Unmute alerts' })).toBeVisible();

  await inbox.getByRole('tab', { name: 'History' }).click();
  await expect(inbox.getByRole('listitem').locator('.tag')).toHaveText([
    ...['Denied', 'Plan approved', 'Declined', 'Skipped', 'Answered'],
    ...['Allowed', 'Allowed', 'Denied', 'Allowed'],
  ]);
  await inbox.getByRole('searchbox').fill('denied');
  await expect(inbox.getByRole('listitem')).toHaveText([/make clean/, /npm publish/]);
  const { decisions: released } = JSON.parse(readReleased('history-export.json'));
  expect(JSON.parse(await downloadedText(inbox, 'Export'))).toEqual({
    version: 1,
    decisions: released,
  });

  talos.sessions.get('s2')?.stop();
  await expect
    .poll(async () => JSON.parse(await downloadedText(inbox, 'Export')).decisions.slice(1))
    .toEqual(released);
  const options = await extension.open('/options.html');
  expect(JSON.parse(await downloadedText(options, 'Export settings'))).toEqual(stored.settings);
});

test('the released event log and exports open whole', async ({
  extension,
  talosServer: talos,
  noorden,
}) => {
  const settings = JSON.parse(readReleased('settings-export.json'));
  settings.connections[0].url = talos.url;
  settings.connections[1].url = noorden.url;
  await restoreEventLog(extension);

  const events = eventsOf(readReleased('events-export.jsonl'));
  const panel = await extension.open(
    `/panel.html?connection=${settings.connections[0].id}&session=s5`,
  );
  await expect(panel.getByRole('row', { name: 'RunFinished' })).toBeVisible();
  expect(eventsOf(await downloadedText(panel, 'Export'))).toEqual(events);

  const options = await extension.open('/options.html');
  await expect(options.getByText('76 events')).toBeVisible();
  await options.getByLabel('Import settings').setInputFiles({
    name: 'settings.json',
    mimeType: 'application/json',
    buffer: Buffer.from(JSON.stringify(settings)),
  });
  await expect.poll(async () => (await extension.stored()).settings).toEqual(settings);

  const importing = await extension.open('/panel.html');
  await importing.getByLabel('Import').setInputFiles(releasedPath('events-export.jsonl'));
  await expect(async () => {
    expect(eventsOf(await downloadedText(importing, 'Export'))).toEqual(events);
  }).toPass();
});
