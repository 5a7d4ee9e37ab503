import { button, card, expect, streamed, test } from './support/fixtures';
import { edit } from './support/requests';

const MARKUP =
  '<img src=x id=planted><script>x()</script>[a](javascript:x()) ![b](http://127.0.0.1:9/b.png)';
const PLANTED = '#planted, body script, article img, main iframe, [href^="javascript" i]';

test('markup and script links in whatever a server says stay text', async ({
  extension,
  talos,
}) => {
  const m = MARKUP;
  await extension.configure([{ ...talos.connection, name: m }]);
  const session = await streamed(talos.start(m, { project: m, branch: m }));
  session.say(m);
  session.call(m, { comando: m });
  session.approval({ tipo: m, [m]: m, segreto: { percorso: m } });
  session.plan(`# ${m}\n\n${m}\n\n<javascript:x()>\n\n| ${m} |\n|-|\n| ${m} |`);
  session.elicit({ mode: 'url', server: m, message: m, url: 'javascript:x()' });
  const child = talos.start(m, { parent: session });
  child.question({
    id: 'constructor',
    question: m,
    header: m,
    why: m,
    options: [{ label: m, description: m, preview: m }],
  });
  const properties = {
    a: { type: 'string', title: m, description: m, default: m },
    b: { type: 'string', enum: [m] },
  };
  child.elicit({ message: m, requestedSchema: { type: 'object', properties } });
  talos.start(m).approval(edit(m, m, `${m}!`));

  const popup = await extension.openPopup();
  await expect(popup.getByRole('article').filter({ hasText: 'id=planted' })).toHaveCount(6);
  await expect(popup.getByRole('table')).toContainText(m);
  await expect(popup.getByText('not a web address')).toBeVisible();
  await expect(popup.locator(PLANTED)).toHaveCount(0);
  await button(popup, 'Skip').click();

  for (const view of ['Sessions', 'History']) {
    await popup.getByRole('tab', { name: view }).click();
    if (view === 'Sessions') await popup.getByRole('button', { name: 'planted' }).last().click();
    await expect(popup.getByRole('listitem').first()).toContainText(m);
    await expect(popup.locator(PLANTED)).toHaveCount(0);
  }
  const options = await extension.open('/options.html');
  await expect(options.getByRole('heading', { name: m })).toBeVisible();
  await expect(options.locator(PLANTED)).toHaveCount(0);
});

test('a script in a server’s tab cannot call the background, though it has the extension’s id', async ({
  extension,
  talos,
}) => {
  const session = talos.start('Guarded');
  const key = `desk/${session.id}/${session.approval('make').id}`;
  await extension.expectBadge('1');
  const replies = await extension.probe.evaluate(
    async ([url, key]) => {
      const [tab] = await chrome.tabs.query({ url: `${url}/*` });
      const [{ result }] = await chrome.scripting.executeScript({
        target: { tabId: tab.id ?? -1 },
        args: [key],
        func: async (key) => {
          const port = chrome.runtime.connect({ name: 'inbox' });
          port.postMessage({ inspecting: [] });
          const heard = new Promise((resolve) => {
            port.onMessage.addListener(() => resolve('a message'));
            port.onDisconnect.addListener(() => resolve('closed'));
          });
          const call = chrome.runtime.sendMessage({
            name: 'answer',
            args: [key, { choiceId: 'allow' }],
          });
          return [await heard, await call.catch(String)];
        },
      });
      return JSON.stringify(result);
    },
    [talos.url, key],
  );
  expect(replies).toMatch(/"closed".*own pages/);
  expect(talos.accepted).toEqual([]);
});

test('the TALOS cookie and the Noorden key each go to their own server only', async ({
  extension,
  talos,
  noorden,
}) => {
  const seen = { talos: new Set<string>(), noorden: new Set<string>() };
  const note = (to: Set<string>, { headers }: Request) => {
    for (const name of ['cookie', 'authorization']) if (headers.has(name)) to.add(name);
  };
  const handle = noorden.handle.bind(noorden);
  noorden.handle = (request) => {
    note(seen.noorden, request);
    return handle(request);
  };
  talos.intercept = (request) => void note(seen.talos, request);
  noorden.askConfirmation(noorden.addSession(), 'bash', { command: 'make' });
  talos.start('Desk').approval('make');
  await extension.configure([talos.connection, noorden.connection]);
  await extension.expectBadge('2');
  expect(seen).toEqual({ talos: new Set(['cookie']), noorden: new Set(['authorization']) });
});

test('a plan shows all its words, however it is written', async ({ extension, talos }) => {
  const plans = {
    Nested: `HIDDEN\n\n${'>'.repeat(3_000)} x`,
    Tangled: `HIDDEN ${'*a '.repeat(15_000)}`,
    Table: '| a |\n|-|\n| b | HIDDEN |',
    Fence: '```sh then HIDDEN\nls\n```',
    Title: '[a](https://example.com "HIDDEN")',
    Link: '[https://example.com](https://hidden.example)',
    Comment: '<!-- HIDDEN -->\n\n[unused]: https://example.com',
  };
  for (const [title, plan] of Object.entries(plans)) talos.start(title).plan(plan);
  const popup = await extension.openPopup();
  for (const title of Object.keys(plans))
    await expect(card(popup, title).locator('.markdown')).toContainText(/hidden/i);
});

test('a command keeps its order in Hebrew, and a diff names its line endings', async ({
  extension,
  talos,
}) => {
  talos.start('Hebrew').approval('mv קובץ גיבוי');
  talos.start('Endings').approval(edit('a.txt', 'a\r\n', 'a\n'));
  const popup = await extension.openPopup();
  const left = async (word: string) =>
    (await card(popup, 'Hebrew').getByText(word, { exact: true }).boundingBox())?.x ?? Number.NaN;
  await expect.poll(async () => (await left('גיבוי')) - (await left('קובץ'))).toBeGreaterThan(0);
  await expect(popup.locator('.diff-line.removed')).toContainText('CRLF');
});
