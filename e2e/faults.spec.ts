import { serve } from './servers/serve';
import { button, expect, test } from './support/fixtures';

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
      /not TALOS|not as|did not/,
    ],
    redirect: [() => Response.redirect(elsewhere.url), /redirects elsewhere/],
    stall: [() => new Response(new ReadableStream()), /did not answer in time|not as this kind/],
    unauthorised: [() => new Response('', { status: 401 }), /401|password|key/],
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

test('an endless reply is cut off', async ({ extension, talos }) => {
  const piece = `data: ${'x'.repeat(2 ** 20)}`;
  talos.intercept = () => endless(piece, { 'content-type': 'application/json' });
  await expect.poll(() => extension.tooltip()).toContain('48 MB');
  talos.intercept = undefined;
  talos.start('After').approval('make');
  await extension.expectBadge('1');
});

test('a discarded TALOS tab is passed over', async ({ extension, talos }) => {
  const wait = talos.start('Tabs').approval('make');
  const popup = await extension.open('/popup.html?window');
  const discarded = await extension.probe.evaluate(async (url) => {
    const [tab] = await chrome.tabs.query({ url: `${url}/*` });
    return (await chrome.tabs.discard(tab.id))?.discarded;
  }, talos.url);
  expect(discarded).toBe(true);
  await button(popup, 'Allow once').click();
  expect(await wait.outcome).toMatchObject({ approvato: true });
});

test('a tab that freezes mid-answer does not send it when it thaws', async ({
  extension,
  talos,
}) => {
  const wait = talos.start('Frozen').approval('make');
  const popup = await extension.open('/popup.html?window');
  // The debugger holds the tab just before the script that would post.
  const tab = await extension.context.newCDPSession(talos.tab);
  await tab.send('Debugger.enable');
  const { breakpointId } = await tab.send('Debugger.setInstrumentationBreakpoint', {
    instrumentation: 'beforeScriptExecution',
  });
  tab.on('Debugger.paused', async ({ callFrames: [{ location }] }) => {
    const { scriptSource } = await tab.send('Debugger.getScriptSource', {
      scriptId: location.scriptId,
    });
    if (!scriptSource.includes('/approve')) await tab.send('Debugger.resume');
  });
  await button(popup, 'Allow once').click();
  await expect(popup.getByRole('alert')).toContainText('Not confirmed');

  await tab.send('Debugger.removeBreakpoint', { breakpointId });
  await tab.send('Debugger.resume');
  await button(popup, 'Deny').click();
  expect(await wait.outcome).toMatchObject({ approvato: false });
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
    await expect(popup.getByRole('alert')).toContainText('Not confirmed');
    await button(popup, 'Deny').click();
    expect(await wait.outcome).toMatchObject({ approvato: false });
    expect(posts).toBe(2);
  });
}
