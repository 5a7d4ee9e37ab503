import { serve } from './servers/serve';
import { button, expect, streamed, test } from './support/fixtures';

const EVENT_STREAM = { 'content-type': 'text/event-stream' };

function endless(piece: string, headers: HeadersInit): Response {
  const bytes = Buffer.from(piece);
  return new Response(new ReadableStream({ pull: (body) => body.enqueue(bytes) }), { headers });
}

test('each kind of bad server gets a clear state and polite retries, and disturbs no other', async ({
  extension,
  talos,
}) => {
  let followed = 0;
  const elsewhere = await serve({ handle: () => Response.json({ visits: ++followed }) });
  const faults: Record<string, [reply: () => Response, words: RegExp]> = {
    html: [
      () => new Response('<html>', { headers: { 'content-type': 'text/html' } }),
      /not as this kind/,
    ],
    redirect: [() => Response.redirect(elsewhere.url), /redirects elsewhere/],
    stall: [() => new Response(new ReadableStream()), /did not answer in time/],
    unauthorised: [() => new Response('', { status: 401 }), /Apri nel browser|password|key/],
    limited: [
      () => new Response('', { status: 429, headers: { 'retry-after': '600' } }),
      /slow down/,
    ],
    broken: [() => new Response('', { status: 500 }), /error \(500\)/],
  };
  const bad = await Promise.all(
    Object.entries(faults).flatMap(([fault, [reply, words]]) =>
      ['talos', 'noorden', 'opencode'].map(async (kind) => {
        const hits: number[] = [];
        const server = await serve({
          handle() {
            hits.push(Date.now());
            return reply();
          },
        });
        const name = `${kind} ${fault}`;
        return {
          server,
          hits,
          words,
          connection: { id: name, name, kind, url: server.url, secret: 'secret' },
        };
      }),
    ),
  );
  const startedAt = Date.now();
  await extension.configure([talos.connection, ...bad.map(({ connection }) => connection)]);
  const wait = talos.start('Healthy').approval('make');
  const popup = await extension.openPopup();
  for (const { connection, words } of bad) {
    await expect(popup.locator('.notice', { hasText: `${connection.name}.` })).toHaveText(words, {
      timeout: 30_000,
    });
  }
  await button(popup, 'Allow once').click();
  expect(await wait.outcome).toMatchObject({ approvato: true });
  await extension.expectBadge('!');

  const seconds = (Date.now() - startedAt) / 1000;
  for (const { connection, hits } of bad) {
    const most = connection.name.endsWith('limited') ? 2 : 10 + seconds;
    expect(hits.length, `requests to ${connection.name}`).toBeLessThanOrEqual(most);
  }
  expect(followed).toBe(0);
  await Promise.all([elsewhere, ...bad.map(({ server }) => server)].map(({ close }) => close()));
});

test('an endless line and an endless reply are cut off', async ({ extension, talos }) => {
  const piece = 'x'.repeat(2 ** 20);
  let streams = 0;
  talos.intercept = ({ url }) =>
    url.endsWith('/events') && ++streams === 1 ? endless(piece, EVENT_STREAM) : undefined;
  await streamed(talos.start('Endless'));
  talos.intercept = () => endless(piece, { 'content-type': 'application/json' });
  await expect.poll(() => extension.tooltip()).toContain('48 MB');
  talos.intercept = undefined;
  talos.start('After').approval('make');
  await extension.expectBadge('1');
});

test('a discarded or frozen TALOS tab is passed over', async ({ extension, talos }) => {
  const session = talos.start('Tabs');
  const popup = await extension.open('/popup.html?window');
  const lifecycle = await extension.context.newCDPSession(talos.tab);
  // A page that never yields takes no script, as a frozen one does not.
  await lifecycle.send('Debugger.enable');
  void lifecycle.send('Runtime.evaluate', { expression: 'debugger' }).catch(() => {});
  await new Promise((resolve) => lifecycle.once('Debugger.paused', resolve));
  const wait = session.approval('make');
  await button(popup, 'Allow once').click();
  await expect
    .poll(async () => talos.accepted.length + (await popup.getByRole('alert').count()))
    .toBe(1);
  await lifecycle.send('Debugger.resume');
  console.log(talos.accepted, await popup.getByRole('alert').allTextContents());
  await wait.outcome;
});

for (const mishap of ['closes', 'navigates away'] as const) {
  test(`when the tab ${mishap} mid-answer, the card says so and nothing goes out later`, async ({
    extension,
    talos,
  }) => {
    const wait = talos.start('Mishap').approval('make');
    const popup = await extension.open('/popup.html?window');
    let posts = 0;
    talos.intercept = async ({ method }) => {
      if (method !== 'POST' || ++posts > 1) return undefined;
      await (mishap === 'closes' ? talos.tab.close() : talos.tab.goto('about:blank'));
      return new Promise<never>(() => {});
    };
    await button(popup, 'Allow once').click();
    await expect(popup.getByRole('alert')).toContainText('did not arrive');
    await button(popup, 'Deny').click();
    expect(await wait.outcome).toMatchObject({ approvato: false });
    expect(posts).toBe(2);
  });
}
