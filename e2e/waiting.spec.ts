import { button, card, expect, streamed, test } from './support/fixtures';
import { DATABASE, RELEASE_NAME } from './support/requests';

test('a restart drops the approval that it lost, and keeps the question that it holds', async ({
  extension,
  talos,
}) => {
  talos.start('Lost').approval('make');
  const held = talos.start('Held').question(DATABASE);
  await extension.expectBadge('2');
  talos.restart();
  await extension.expectBadge('1');

  const popup = await extension.openPopup();
  await card(popup, 'Held').getByRole('radio', { name: 'SQLite' }).check();
  await button(popup, 'Send answer').click();
  expect((await held.outcome).answers).toEqual({ database: 'SQLite' });
});

test('an answer in another window clears card, count and notification', async ({
  extension,
  talos,
}) => {
  const session = talos.start('Elsewhere');
  const wait = session.approval('make');
  await expect.poll(() => extension.notifications()).toHaveLength(1);
  const popup = await extension.openPopup();
  await expect(card(popup, 'Elsewhere')).toBeVisible();
  session.settle(wait, { approvato: true });
  await expect(popup.getByText('Nothing waiting')).toBeVisible();
  await extension.expectBadge('');
  await expect.poll(() => extension.notifications()).toEqual([]);
});

test('after a 500 and then a hang, the text is still there and one answer arrives', async ({
  extension,
  talos,
}) => {
  const wait = talos.start('Flaky').question(RELEASE_NAME);
  const faults = [() => new Response('Oops', { status: 500 }), () => new Promise<never>(() => {})];
  talos.intercept = ({ method }) => (method === 'POST' ? faults.shift()?.() : undefined);
  const popup = await extension.openPopup();
  const box = popup.getByRole('textbox', { name: 'Your own answer' });
  await box.fill('Aurora');
  for (const cause of ['(500)', 'did not reply in time']) {
    await button(popup, 'Send answer').click();
    await expect(popup.getByRole('alert')).toContainText(cause);
    await expect(box).toHaveValue('Aurora');
  }
  await button(popup, 'Send answer').click();
  expect((await wait.outcome).answers).toEqual({ name: 'Aurora' });
  expect(talos.accepted).toHaveLength(1);
});

test('three requests in one chunk count three, and allowing one leaves the others', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Busy'));
  session.question(DATABASE);
  const middle = session.approval('make');
  session.elicit({ mode: 'url', message: 'Sign in.', url: talos.url });
  await extension.expectBadge('3');
  const popup = await extension.openPopup();
  await button(popup, 'Allow once').click();
  await middle.outcome;
  await expect(popup.getByRole('article')).toHaveCount(2);
  expect([...session.waits.keys()]).toEqual(['question', 'elicitation']);
});

test('a history of five requests, four resolved, goes straight to 1 with one alert', async ({
  extension,
  talosServer: talos,
}) => {
  const session = talos.start('Old');
  for (const step of [1, 2, 3, 4])
    session.settle(session.approval(`step ${step}`), { approvato: true });
  const open = session.approval('step 5');
  await extension.open(talos.signInLink());
  const calls = await extension.recordCalls();
  await extension.configure([talos.connection]);
  await streamed(session);
  await expect.poll(() => extension.notifications()).toEqual([`desk/${session.id}/${open.id}`]);
  expect((await calls.badges()).filter(Boolean)).toEqual(['1']);
  expect(await calls.alerts()).toHaveLength(1);
});

test('a sub-agent of a sub-agent gets one card, answered to its own session', async ({
  extension,
  talos,
}) => {
  const root = await streamed(talos.start('Root'));
  const grandchild = talos.start('Grandchild', { parent: talos.start('Child', { parent: root }) });
  const wait = grandchild.approval('make');
  const popup = await extension.openPopup();
  await button(card(popup, 'Root › Child › Grandchild'), 'Allow once').hover();
  await expect(popup.getByRole('article')).toHaveCount(1);
  await button(popup, 'Allow once').click();
  await wait.outcome;
  expect(talos.accepted).toMatchObject([{ sessionId: grandchild.id }]);
});

test('five drops and a worker restart repeat no alert, and miss none', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Shaky'));
  const first = `desk/${session.id}/${session.approval('make').id}`;
  await expect.poll(() => extension.notifications()).toEqual([first]);
  // Once it is dismissed, a repeat would show as its return.
  await extension.probe.evaluate((id) => chrome.notifications.clear(id), first);
  for (let drops = 0; drops < 5; drops++) {
    for (const outlet of session.journal.outlets) outlet.close();
    await expect.poll(() => session.journal.outlets.length, { timeout: 40_000 }).toBe(1);
  }
  await extension.killWorker();
  const second = `desk/${session.id}/${session.question(DATABASE).id}`;
  await extension.wakeWorker();
  await extension.expectBadge('2');
  await expect.poll(() => extension.notifications()).toEqual([second]);
});

test('a stream that goes mute is reopened at its cursor, and its request shows once', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Asleep'));
  const before = session.approval('ls');
  await extension.expectBadge('1');
  session.settle(before, { approvato: true });
  await extension.expectBadge('');
  const cursor = String(session.journal.events.length);

  const calls = await extension.recordCalls();
  for (const outlet of session.journal.outlets) outlet.mute = true;
  let asleep = true;
  const cursors: (string | null)[] = [];
  talos.intercept = ({ url, headers }) => {
    if (!url.endsWith('/events')) return asleep ? new Promise<never>(() => {}) : undefined;
    // The first stream after the sleep drops before any event.
    if (cursors.push(headers.get('last-event-id')) > 1) return undefined;
    return new Response('', { headers: { 'content-type': 'text/event-stream' } });
  };
  session.approval('make');
  await expect
    .poll(() => extension.tooltip(), { timeout: 30_000 })
    .toContain('Reconnecting to Desk');
  asleep = false;
  await expect.poll(() => cursors.slice(0, 2), { timeout: 60_000 }).toEqual([cursor, cursor]);
  await extension.expectBadge('1', 40_000);
  await expect
    .poll(async () => (await calls.alerts()).filter(({ message }) => message.includes('make')))
    .toHaveLength(1);
});

test('with forty sessions on one origin, the last is answered and the server’s page loads', async ({
  extension,
  talos,
}) => {
  const sessions = Array.from({ length: 40 }, (_, index) => talos.start(`Agent ${index + 1}`));
  await expect.poll(() => talos.streams.length).toBe(4);
  const unstreamed = sessions.findLast(({ journal }) => journal.outlets.length === 0);
  const wait = unstreamed?.approval('make');
  await extension.expectBadge('1');
  await button(await extension.openPopup(), 'Allow once').click();
  expect(await wait?.outcome).toMatchObject({ approvato: true });
  await expect((await extension.open(talos.url)).getByRole('heading')).toHaveText(
    'TALOS simulator',
  );
  expect(talos.streams.length).toBeLessThanOrEqual(4);
});

test('a server that vanishes mid-run keeps its count, in amber', async ({ extension, talos }) => {
  talos.start('Gone').approval('make');
  await extension.expectBadge('1');
  await talos.close();
  await expect.poll(() => extension.tooltip()).toMatch(/1 request waiting\n.*Desk/);
  expect(await extension.probe.evaluate(() => chrome.action.getBadgeBackgroundColor({}))).toEqual([
    245, 168, 0, 255,
  ]);
  expect(await extension.badge()).toBe('1');
});

test('two connections to one server count its requests once', async ({ extension, talos }) => {
  await extension.configure([talos.connection, { ...talos.connection, id: 'twin', name: 'Twin' }]);
  talos.start('Once').approval('make');
  await expect
    .poll(() => extension.tooltip())
    .toMatch(/1 request waiting\n.*“Desk” already connects/);
});
