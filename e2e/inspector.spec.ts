import type { Page } from '@playwright/test';
import { OpenCodeStandIn } from './servers/opencode/stand-in';
import { serve } from './servers/serve';
import type { TalosSession } from './servers/talos/session';
import type { Extension } from './support/extension';
import { button, card, expect, expectAccessible, streamed, test } from './support/fixtures';
import {
  choose,
  details,
  expectDiagnosis,
  filter,
  grid,
  importFile,
  rows,
  saved,
  view,
} from './support/panel';

const MARKUP = '<img src="/x.png" onerror="document.title=1"><a href="/y">go</a>';

function openOn(extension: Extension, session: TalosSession): Promise<Page> {
  return extension.open(`/panel.html?connection=desk&session=${session.id}`);
}

function work(session: TalosSession): void {
  session.say('The tests may be stale.', 'Reasoning');
  session.say(`I will run the tests. ${MARKUP}`);
  session.call('shell', { comando: 'npm test' })(`1 failed ${MARKUP}`, { exitCode: 1 });
  const write = {
    op: 'add',
    path: '/file/src~1cart.ts',
    prima: 'total = 1\n',
    value: 'total = 2\n',
  };
  session.emit({ type: 'StateDelta', delta: [write] });
  session.spend(1200, 80, 0.01);
}

test('the devtools panel lists a session live, filters it, and answers its request', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Fix the cart'));
  const { devtools, panel } = await extension.openPanel();
  await choose(panel, 'Fix the cart');
  await expect(rows(panel).first()).toContainText(/Replayed history.*–.*RunStarted/);

  const wait = session.approval('git push');
  await expect(rows(panel).filter({ hasText: 'git push' })).toContainText(
    /\d\d:\d\d:\d\d\.\d{3}.*ApprovalRequested.*Waiting/,
  );
  await filter(panel).fill('/git p.sh/');
  await expect(grid(panel)).toHaveAttribute('aria-rowcount', '1');
  await rows(panel).click();
  await expect(details(panel)).toContainText('comando: "git push"');
  await expect(details(panel)).toContainText(JSON.stringify(session.journal.events.at(-1)));
  await button(details(panel), 'Copy data').click();
  await expect(button(details(panel), 'Copied')).toBeVisible();

  await button(details(panel), 'Allow once').click();
  expect(await wait.outcome).toMatchObject({ approvato: true });
  await expect(details(panel)).toBeFocused();
  for (const [link, type] of [
    ['answer', 'Sent'],
    ['reply', 'Reply'],
    ['resolution', 'ApprovalResolved'],
  ]) {
    await button(details(panel), `Go to ${link}`).click();
    await expect(grid(panel).getByRole('row', { selected: true })).toContainText(String(type));
  }
  await expect(filter(panel)).toHaveValue('/git p.sh/');

  await expect(panel.getByRole('main')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await devtools.evaluate(
    `import('./core/common/common.js').then((common) => common.Settings.Settings.instance().moduleSetting('ui-theme').set('dark'))`,
  );
  await expect(panel.getByRole('main')).not.toHaveCSS('background-color', 'rgb(255, 255, 255)');
});

test('each view shows a healthy session, as text and accessibly', async ({ extension, talos }) => {
  const session = await streamed(talos.start(`Cart ${MARKUP}`));
  work(session);
  session.settle(session.approval('git push'), { approvato: true });
  session.finish();
  const panel = await openOn(extension, session);
  const expectSound = async (): Promise<void> => {
    await expect(panel.locator('img, a[href="/y"]')).toHaveCount(0);
    await expectAccessible(panel);
  };

  await expect(panel.getByRole('row', { name: 'RunFinished' })).toBeVisible();
  await panel.getByLabel('Fold deltas').check();
  await button(panel, 'text').click();
  await expect(rows(panel)).toHaveText([
    /MessageStart/,
    /×\d+I will run the tests. <img/,
    /MessageEnd/,
  ]);
  await grid(panel).press('Home');
  await grid(panel).press('ArrowDown');
  await expect(details(panel)).toContainText(MARKUP);
  await expectSound();
  await grid(panel).press('Escape');
  await expect(details(panel)).toBeHidden();

  await view(panel, 'Transcript');
  const shown = panel.getByRole('tabpanel');
  await expect(shown).toContainText(
    /Reasoning.*may be stale.*shell.*Exit code 1.*npm test.*1 failed <img/,
  );
  await expect(shown).toContainText(/src\/cart\.ts.*total = 1.*total = 2.*git push.*Allowed/s);
  await expectSound();

  await view(panel, 'Timeline');
  await expect(shown).toContainText(/In turns\d.*Model\d.*Tools\d.*Person\d.*1,200 in, 80 out/);
  await expect(shown).toContainText(/Turn 1.*shell: npm test.*git push.*Allowed/);
  await expectSound();

  await view(panel, 'Problems');
  await expect(shown).toHaveText('Finished, with nothing waiting.No problems found.');
  session.emit({ type: 'Novelty' });
  session.emit({ type: 'ToolCallResult', toolCallId: 'stray', content: 'From nowhere' });
  session.approval('make');
  await extension.expectBadge('1');
  await expect(shown).toContainText(
    /^Waiting for you.*make.*unknown type 1.*Results without a call 1/s,
  );
  talos.restart();
  await expect(panel.getByRole('region', { name: 'Requests never resolved' })).toContainText(
    'make',
  );
  await expectSound();
  await shown.getByRole('button', { name: 'From nowhere' }).click();
  await expect(grid(panel).getByRole('row', { selected: true })).toContainText('From nowhere');
});

test('an export imports as the same events, and raises no request', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Fix the cart'));
  work(session);
  session.approval('git push');
  const panel = await openOn(extension, session);
  await expect(rows(panel).filter({ hasText: 'git push' })).toContainText('Waiting');
  const file = await saved(panel, 'Export');

  await importFile(panel, 'saved.jsonl', file);
  await expect(panel.getByRole('combobox', { name: 'Session' }).locator(':checked')).toHaveText(
    'saved.jsonl',
  );
  expect((await saved(panel, 'Export')).toString()).toBe(file.toString());
  await grid(panel).press('End');
  await expect(details(panel)).toContainText('git push');
  await expect(panel.getByRole('article')).toHaveCount(0);
  await extension.expectBadge('1');
  await panel.getByLabel('Redact text').check();
  await button(panel, 'Export').click();
  await expect(panel.getByRole('dialog')).toContainText(
    /Only the fields below remain.*toolCallName\s*shell/,
  );
  const redacted = await saved(panel, 'Save');
  await expect(button(panel, 'Export')).toBeFocused();
  expect(redacted.toString()).not.toMatch(/git push|npm test|cart/i);
  await importFile(panel, 'redacted.jsonl', redacted);
  await expect(panel.getByRole('alert')).toContainText('This file is redacted');

  const delta = JSON.stringify({ type: 'TEXT_MESSAGE_CHUNK', delta: `${'a'.repeat(60)}!` });
  await importFile(
    panel,
    'run.sse',
    `\uFEFFdata: ${delta}\r\n\r\nnoise\r\n\r\ndata: ${delta}\r\n\r\n`,
  );
  await expect(panel.getByRole('alert')).toContainText('Line 3');
  await expect(rows(panel)).toHaveCount(2);
  await filter(panel).fill('/(a/');
  await expect(panel.getByText('Invalid regular expression')).toBeVisible();
  await filter(panel).fill('/(a+)+$/');
  await expect(panel.getByText('takes too long')).toBeVisible();
  await filter(panel).fill('/a+!/');
  await expect(rows(panel)).toHaveCount(2);
});

test('a session opens with its whole history, and outlives the worker', async ({
  extension,
  talos,
}) => {
  const configure = (enabled: boolean): Promise<void> =>
    extension.configure([talos.connection], { log: { enabled } });
  await configure(false);
  const session = await streamed(talos.start('Fix the cart'));
  session.settle(session.approval('while the log was off'), { approvato: true });
  const wait = session.approval('make');
  await extension.expectBadge('1');
  await configure(true);
  await extension.wakeWorker();
  session.settle(wait, { approvato: true });
  await extension.expectBadge('');

  const panel = await openOn(extension, session);
  await filter(panel).fill('-type:talos -type:reconnect');
  await expect(rows(panel)).toHaveText([/RunStarted/, /log was off/, /Allowed/, /make/, /Allowed/]);

  await extension.killWorker();
  session.approval('after the restart');
  await expect(rows(panel).last()).toContainText('after the restart');
  await expect(rows(panel)).toHaveCount(6);
  await button(panel, '1 waiting').click();
  await button(card(panel, 'Fix the cart'), 'Deny').click();
  await extension.expectBadge('');
});

test('a 20 MB event and 50,000 small ones stop neither the badge nor the list', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Flood'));
  const panel = await openOn(extension, session);
  session.call('read', { percorso: 'dump.sql' })('x'.repeat(20 * 2 ** 20));
  session.say('word '.repeat(50_000));
  session.approval('git push');
  await extension.expectBadge('1');
  await expect(rows(panel).filter({ hasText: 'git push' })).toBeInViewport();
  expect(Number(await grid(panel).getAttribute('aria-rowcount'))).toBeGreaterThan(50_000);

  await grid(panel).hover();
  await panel.mouse.wheel(0, -2_000_000);
  const cut = rows(panel).filter({ hasText: 'ToolCallResult' });
  await expect(cut).toContainText(/Cut.*20\.0 MB/);
  const before = Number(await grid(panel).getAttribute('aria-rowcount'));
  session.emit({ type: 'ArtifactCreated', titolo: 'First' });
  await expect(grid(panel)).toHaveAttribute('aria-rowcount', String(before + 1));
  await expect(cut).toBeInViewport();
  await cut.click();
  await expect(details(panel)).toContainText('the first 1.0 MB of 20.0 MB');

  await button(panel, 'Pause').click();
  await button(panel, 'Follow the latest').click();
  const witness = await openOn(extension, session);
  session.emit({ type: 'ArtifactCreated', titolo: 'Second' });
  await expect(rows(witness).last()).toContainText('Second');
  await panel.bringToFront();
  await expect(rows(panel).last()).toContainText('First');
  await view(panel, 'Problems');
  await expect(panel.getByRole('alert')).toContainText('Paused');
  expect((await saved(panel, 'Export')).toString()).toContain('Second');
  await view(panel, 'Events');
  await button(panel, 'Resume').click();
  await expect(rows(panel).last()).toContainText('Second');

  await extension.configure([talos.connection], { log: { maxMegabytes: 4 } });
  await expect(async () => {
    await panel.reload();
    await expect(panel.getByText(/\d evicted/)).toBeVisible({ timeout: 2_000 });
  }).toPass();
  await grid(panel).press('Home');
  await expect(rows(panel).first()).toContainText('earlier events evicted');

  await test.step('a filter that is set while a file is imported shows the file’s matches', async () => {
    const lines = ['hay', 'needle', 'hay'].map((event) => JSON.stringify({ type: 'RAW', event }));
    await filter(panel).fill('word');
    await filter(panel).fill('');
    await importFile(panel, 'small.jsonl', lines.join('\n'));
    await filter(panel).fill('needle');
    await expect(rows(panel)).toHaveText([/#2.*RAW/]);
  });
});

test('OpenCode and Noorden sessions show no problems until one waits, and clearing the log empties the list', async ({
  extension,
  noorden,
}) => {
  const opencode = new OpenCodeStandIn();
  const { url, close } = await serve(opencode);
  const id = noorden.addSession({ title: 'Refund an order' });
  noorden.answerElsewhere(id, noorden.askCustomTool(id, 'find_order'), 'Order 42');
  const shop = { id: 'shop', kind: 'opencode', name: 'Shop', url, secret: opencode.password };
  await extension.configure([shop, noorden.connection]);
  await expect.poll(() => opencode.streams.length).toBe(1);
  const session = opencode.create('Tidy the shop');
  session.prompt('Please tidy up');
  session.reply(session.bash('git status'), 'once');

  const panel = await extension.open('/panel.html');
  const said = {
    'Refund an order': /find_order.*Order 42/,
    'Tidy the shop': /Please tidy up.*git status.*Done\./,
  };
  for (const [label, text] of Object.entries(said)) {
    await choose(panel, label);
    await view(panel, 'Transcript');
    await expect(panel.getByRole('tabpanel')).toContainText(text);
    await view(panel, 'Problems');
    await expect(panel.getByRole('tabpanel')).toContainText('No problems found.');
  }

  noorden.askConfirmation(id, 'bash', { command: 'refund 42' });
  await choose(panel, 'Refund an order');
  await expectDiagnosis(panel, /^Waiting for you.*refund 42/);

  await choose(panel, 'Tidy the shop');
  await view(panel, 'Events');
  const ending = rows(panel).filter({ hasText: 'session.idle' });
  await expect(ending).toBeVisible();
  await close();
  const options = await extension.open('/options.html');
  await options.getByRole('button', { name: /^Clear.* log/ }).click();
  await button(options.getByRole('dialog'), 'Clear').click();
  await panel.bringToFront();
  await expect(ending).toHaveCount(0);
});

test('a full disk is reported truly, and a deleted log recovers', async ({ extension, talos }) => {
  const session = await streamed(talos.start('Talker'));
  const panel = await openOn(extension, session);
  await expect(rows(panel).first()).toContainText('RunStarted');
  await panel.evaluate(() => {
    indexedDB.deleteDatabase('event-log');
  });
  await expect(rows(panel)).toHaveCount(0);
  session.emit({ type: 'ArtifactCreated', titolo: 'First' });
  await expect(rows(panel)).toHaveText([/removed from the log/, /First/]);

  // No quota applies to the extension, so the disk's refusal is played in the worker.
  const freeDisk = await extension.worker.evaluateHandle(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('No space.', 'QuotaExceededError');
    };
    return () => Object.assign(IDBObjectStore.prototype, { put }) && undefined;
  });
  session.say('one two three');
  await expect(panel.getByRole('alert')).toContainText('5 events could not be stored');
  await freeDisk.evaluate((free) => free());
  session.emit({ type: 'ArtifactCreated', titolo: 'Second' });
  await expect(rows(panel)).toHaveText([/removed/, /First/, /could not be stored/, /Second/]);
  await expect(panel.getByRole('alert')).toContainText('5 events could not be stored');
});
