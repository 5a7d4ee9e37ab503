import spawn from 'cross-spawn';
import { FIREFOX_BUILD, test } from './support/firefox';
import { expect } from './support/fixtures';

test('the Firefox build passes addons-linter, with remarks only on libraries', () => {
  const report = JSON.parse(
    spawn.sync('npx', ['addons-linter', '--output=json', FIREFOX_BUILD], { encoding: 'utf8' })
      .stdout,
  );
  // Preact's `dangerouslySetInnerHTML` and highlight.js's `highlightElement` are unused.
  expect([...report.errors, ...report.warnings, ...report.notices]).toMatchObject([
    { code: 'UNSAFE_VAR_ASSIGNMENT' },
    { code: 'UNSAFE_VAR_ASSIGNMENT' },
  ]);
});

test('Firefox badges, notifies and answers a TALOS approval, and reviews the turn', async ({
  firefox,
  talosServer: talos,
}) => {
  await (await firefox.browser.newPage()).goto(talos.signInLink());
  await firefox.options.bringToFront();
  await firefox.press('Connect');
  const session = talos.start('On Firefox');
  const wait = session.approval('npm test');
  await expect.poll(() => firefox.badge()).toBe('1');
  await expect.poll(firefox.desktop.shown).toBe(1);
  await firefox.openPopup();
  await firefox.answer('Allow once');
  expect(await wait.outcome).toMatchObject({ approvato: true });
  await expect.poll(() => firefox.badge()).toBe('');

  const heard: string[] = [];
  session.onMessage = (text) => heard.push(text);
  session.write('a.ts', 'one\n', 'two\n');
  session.finish();
  for (const label of [/^Changes 1 file/, /^a\.ts/, /^Quote line 1$/, /^Send$/])
    await firefox.pressInPopup(label);
  await expect.poll(() => heard.map((text) => text.trim())).toEqual(['> a.ts:1: two']);
});
