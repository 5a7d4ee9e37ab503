import { setImmediate, setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import type { TalosSession } from '../servers/talos/session';
import { clock, type Subject } from './subject';

/** Lets the browser's own start-up, or the last sample's aftermath, die down. */
const REST_MS = 2_000;
const BURST_EVENTS = 200_000;

function talk(session: TalosSession, events: number): void {
  for (let index = 0; index < events; index++) {
    session.emit({
      type: 'TextMessageContent',
      messageId: 'msg-0123456789abcdef0123456789abcdef',
      delta: `word ${index} of a long answer `,
    });
  }
}

/** Milliseconds from the server's write to the badge. */
async function timeToBadge({ next }: Subject, session: TalosSession): Promise<number> {
  const shown = next('badge 1');
  const wait = session.approval('make');
  // The simulator hands over all that was written in one microtask.
  await Promise.resolve();
  const writtenAt = clock();
  const elapsed = (await shown) - writtenAt;
  const cleared = next('badge ');
  session.settle(wait, { approvato: true });
  await cleared;
  return elapsed;
}

async function sample(
  times: number,
  pauseMs: number,
  measure: () => Promise<number>,
): Promise<number[]> {
  await setTimeout(REST_MS);
  const samples: number[] = [];
  while (samples.length < times) {
    // Uneven, so that the samples do not fall in step with a timer of the extension.
    await setTimeout(pauseMs * (0.5 + Math.random()));
    samples.push(await measure());
  }
  return samples;
}

export async function streamed(subject: Subject): Promise<number[]> {
  const session = await subject.stream('Asking');
  return sample(200, 40, () => timeToBadge(subject, session));
}

export async function besideFlood(subject: Subject): Promise<number[]> {
  const [session, talker] = [await subject.stream('Asking'), await subject.stream('Talking')];
  const startedAt = clock();
  const flood = setInterval(
    () => talk(talker, (clock() - startedAt) * 5 - talker.journal.events.length),
    10,
  );
  return sample(300, 40, () => timeToBadge(subject, session)).finally(() => clearInterval(flood));
}

export async function withoutSlot(subject: Subject): Promise<number[]> {
  const sessions = Array.from({ length: 40 }, (_, index) => subject.talos.start(`Agent ${index}`));
  await subject.connect();
  return sample(60, 500, () =>
    timeToBadge(
      subject,
      sessions.find(({ journal }) => journal.outlets.length === 0) as TalosSession,
    ),
  );
}

/** Resolves to the time at which a page is sent a card that holds this text. */
function cardSent({ probe }: Subject, text: string): Promise<number> {
  return probe.run(
    (wanted) =>
      new Promise<number>((resolve) => {
        const port = chrome.runtime.connect({ name: 'inbox' });
        port.postMessage({ inspecting: [], wantsWhole: [] });
        port.onMessage.addListener((update) => {
          if (!JSON.stringify(update).includes(wanted)) return;
          resolve(performance.timeOrigin + performance.now());
          port.disconnect();
        });
      }),
    text,
  );
}

/** From the server's write of a burst and a request to the badge, or to the whole card. */
export async function behindBurst(
  subject: Subject,
  isProduct: boolean,
  until: 'badge' | 'card' = 'badge',
): Promise<number[]> {
  const session = await subject.stream('Bursting');
  const samples = await sample(5, 4_000, async () => {
    const command = `make target-${session.journal.events.length}`;
    const card = isProduct ? cardSent(subject, command) : undefined;
    const send = session.journal.outlets[0]?.hold();
    // In steps, or a check would wait for the simulator and find the request by luck.
    for (let step = 0; step < 100; step++) await setImmediate(talk(session, BURST_EVENTS / 100));
    const badge = subject.next('badge 1');
    const wait = session.approval(command);
    send?.();
    const writtenAt = clock();
    const shownAt = { badge: await badge, card: await card }[until] ?? (await badge);
    const cleared = subject.next('badge ');
    session.settle(wait, { approvato: true });
    await cleared;
    return shownAt - writtenAt;
  });
  const logged = (): Promise<number> =>
    subject.probe.run(async () => {
      const done = <Value>(request: IDBRequest<Value>): Promise<Value> =>
        new Promise((resolve) =>
          request.addEventListener('success', () => resolve(request.result)),
        );
      const log = await done(indexedDB.open('event-log'));
      return (await done(log.transaction('sessions').objectStore('sessions').get('desk/s1')))
        .events;
    });
  if (isProduct)
    await expect
      .poll(logged, { timeout: 60_000 })
      .toBeGreaterThanOrEqual(session.journal.events.length);
  return samples;
}

export async function popupOpening(
  { talos, browser, probe, next, connect }: Subject,
  isProduct: boolean,
): Promise<number[]> {
  if (isProduct) {
    for (let index = 0; index < 50; index++)
      talos.start(`Agent ${index}`).approval(`make target-${index}`);
    await Promise.all([next('badge 50'), connect()]);
  }
  return sample(21, 800, async () => {
    const drawn = next('card');
    const askedAt = await probe.run(() => {
      const at = performance.timeOrigin + performance.now();
      return chrome.action.openPopup().then(() => at);
    });
    const elapsed = (await drawn) - askedAt;
    await browser.closeTarget(await browser.waitFor('/popup.html'));
    return elapsed;
  });
}

/** Processor time for each list fetched, with one session running beside 5,000 finished ones. */
export async function besideFinished(
  { talos, browser, probe, connect }: Subject,
  isProduct: boolean,
): Promise<number[]> {
  for (let index = 0; index < 5_000; index++) talos.start(`Done ${index}`).finish();
  talos.start('Running');
  const list = `${talos.url}/api/v1/sessions`;
  await (isProduct ? connect() : probe.run((list) => chrome.storage.local.set({ list }), list));
  let lists = 0;
  talos.intercept = ({ url }) => {
    lists += Number(url === list);
  };
  await setTimeout(5 * REST_MS);
  return sample(3, 0, async () => {
    const [cpuBefore, listsBefore] = [await browser.cpuMs(), lists];
    await setTimeout(8_000);
    return ((await browser.cpuMs()) - cpuBefore) / (lists - listsBefore);
  });
}

/** From the server's write to the frame in which an open inbox counts one more request. */
export async function oneMoreAmong(subject: Subject, waiting: number): Promise<number[]> {
  const { talos, browser } = subject;
  const session = await subject.stream('Asking');
  // Watched, so that it keeps its stream among all the others.
  await subject.probe.run(
    (sessionId) =>
      chrome.runtime
        .connect({ name: 'inbox' })
        .postMessage({ inspecting: [{ connectionId: 'desk', sessionId }], wantsWhole: [] }),
    session.id,
  );
  for (let index = 0; index < waiting; index++)
    talos.start(`Agent ${index}`).approval(`make target-${index}`);
  const inbox = await browser.attach(
    await browser.open(browser.extensionUrl('/popup.html?window')),
  );
  const counted = (total: number): Promise<number> =>
    inbox.run(
      (total) =>
        new Promise<number>((resolve) => {
          const observer = new MutationObserver(() => look());
          const look = (): void => {
            if (
              document.querySelector('[role=tab]')?.textContent?.replace(/\D/g, '') !==
              String(total)
            )
              return;
            observer.disconnect();
            requestAnimationFrame(() =>
              self.setTimeout(() => resolve(performance.timeOrigin + performance.now())),
            );
          };
          observer.observe(document, { childList: true, characterData: true, subtree: true });
          look();
        }),
      total,
    );
  await setTimeout(10 * REST_MS);
  return sample(21, 1_000, async () => {
    await counted(waiting);
    const shown = counted(waiting + 1);
    await setTimeout(100);
    const wait = session.approval('make');
    const writtenAt = clock();
    const elapsed = (await shown) - writtenAt;
    session.settle(wait, { approvato: true });
    return elapsed;
  });
}

/** From connecting to a true badge, with every session running and one in ten waiting. */
export async function atScale(
  { talos, browser, next, connect }: Subject,
  sessions: number,
): Promise<{ ms: number; heapMb: number }> {
  for (let index = 0; index < sessions; index++) {
    const session = talos.start(`Agent ${index}`);
    session.say('Working on it.');
    if (index % 10 === 0) session.approval('make');
  }
  await setTimeout(REST_MS);
  const startedAt = clock();
  const [shownAt] = await Promise.all([next(`badge ${sessions / 10}`), connect()]);
  await setTimeout(5 * REST_MS);
  return { ms: shownAt - startedAt, heapMb: (await browser.workerHeapBytes()) / 1e6 };
}

/** Ages the saved time of the last activity by an hour, watches four alarms, and then asks. */
export async function atRest(
  subject: Subject,
): Promise<{ streams: number; checksPerHalfMinute: number; firstRequestMs: number }> {
  const { talos, browser, probe } = subject;
  (await subject.stream('Done')).finish();
  await setTimeout(REST_MS);
  await browser.killWorker();
  await probe.run(async () => {
    const saved = JSON.parse(String((await chrome.storage.session.get('alerts')).alerts));
    const alerts = JSON.stringify({ ...saved, activeAt: Date.now() - 60 * 60_000 });
    await chrome.storage.session.set({ alerts });
  });
  await browser.closeTarget(probe);
  await browser.waitFor('/background.js');
  await setTimeout(15_000);
  let requests = 0;
  talos.intercept = () => void requests++;
  await setTimeout(120_000);
  const resting = { streams: talos.streams.length, checksPerHalfMinute: requests / 4 };
  // The worst moment is just after a check.
  await new Promise((resolve) => {
    talos.intercept = () => void resolve(undefined);
  });
  await setTimeout(500);
  const [shown, askedAt] = [subject.next('badge 1'), clock()];
  talos.start('Late').approval('make');
  return { ...resting, firstRequestMs: (await shown) - askedAt };
}
