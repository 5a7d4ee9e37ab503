import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import type { TalosSession } from '../servers/talos/session';
import type { Wait } from '../servers/talos/waits';
import { RELEASE_NAME } from '../support/requests';
import { type Subject, withSubject } from './subject';

const SESSIONS = 50;
const REQUESTS = 1_000;
const PER_ROUND = 20;
/** Longer than the alarm takes to bring back a killed worker. */
const PATIENCE_MS = 45_000;

const dice = fc.sample(fc.noBias(fc.nat(99)), {
  numRuns: 10 * REQUESTS,
  seed: Number(process.env.SOAK_SEED ?? 1),
});
const roll = (): number => dice.pop() ?? 0;
const repeats = (all: string[]): number => all.length - new Set(all).size;

/** The keys of the requests that a page would show now, or nothing if the worker is going down. */
function inboxOf({ probe }: Subject): Promise<string[] | undefined> {
  return probe.run(
    () =>
      new Promise<string[] | undefined>((resolve) => {
        const port = chrome.runtime.connect({ name: 'inbox' });
        port.onDisconnect.addListener(() => resolve(undefined));
        port.onMessage.addListener(({ waiting }) => {
          port.disconnect();
          resolve(waiting.put.map(({ key }: { key: string }) => key));
        });
        port.postMessage({ inspecting: [] });
      }),
  );
}

/** Waits for the badge and the inbox to match the server, and counts what then still differs. */
async function settle(
  subject: Subject,
  keys: string[],
): Promise<{ missed: number; ghost: number; doubled: number }> {
  for (const giveUpAt = Date.now() + PATIENCE_MS; ; await setTimeout(100)) {
    const shown = (await inboxOf(subject)) ?? [];
    const badge = Number(await subject.probe.run(() => chrome.action.getBadgeText({})));
    const missed = Math.max(keys.filter((key) => !shown.includes(key)).length, keys.length - badge);
    const ghost = Math.max(shown.filter((key) => !keys.includes(key)).length, badge - keys.length);
    if (missed + ghost === 0 || Date.now() > giveUpAt)
      return { missed, ghost, doubled: repeats(shown) };
  }
}

function ask(session: TalosSession): Wait {
  session.say('Some work came before this request.');
  const die = roll();
  if (die < 70) return session.approval('make');
  return die < 90 ? session.question(RELEASE_NAME) : session.plan(`Plan ${session.nextId('plan')}`);
}

async function answer(
  { probe }: Subject,
  key: string,
  session: TalosSession,
  wait: Wait,
): Promise<void> {
  const here = { approval: { choiceId: 'allow' }, question: { choiceId: 'skip' } }[
    wait.kind as string
  ];
  if (here && roll() < 50)
    await probe.run((args) => chrome.runtime.sendMessage({ name: 'answer', args }), [key, here]);
  if (session.waits.has(wait.kind)) session.cancelWaits('fermato');
}

const report = await withSubject('product', async (subject) => {
  const { talos, browser } = subject;
  const sessions = Array.from({ length: SESSIONS }, (_, index) => talos.start(`Agent ${index}`));
  await subject.connect();
  const tally = { missed: 0, ghost: 0, doubled: 0, kills: 0, cuts: 0 };
  const heapMb: Record<string, string> = {};

  async function disturb(mayKill: boolean): Promise<void> {
    const die = roll();
    if (die < 4) {
      talos.cut();
      tally.cuts++;
    } else if (die < 7 && mayKill && (await browser.find('/background.js'))) {
      await browser.killWorker();
      tally.kills++;
    }
    await setTimeout(roll() / 2);
  }

  for (let asked = 0; asked < REQUESTS; asked += PER_ROUND) {
    // A kill empties the heap, so the second half has none: a leak would show there.
    const mayKill = asked < REQUESTS / 2;
    const open: [key: string, session: TalosSession, wait: Wait][] = [];
    for (let index = 0, first = roll(); index < PER_ROUND; index++) {
      const session = sessions[(first + index) % SESSIONS] as TalosSession;
      const wait = ask(session);
      open.push([`desk/${session.id}/${wait.id}`, session, wait]);
      await disturb(mayKill);
    }
    const results = [
      await settle(
        subject,
        open.map(([key]) => key),
      ),
    ];
    for (const request of open) {
      await inboxOf(subject);
      await answer(subject, ...request);
      await disturb(mayKill);
    }
    results.push(await settle(subject, []));
    for (const result of results)
      for (const fault of ['missed', 'ghost', 'doubled'] as const) tally[fault] += result[fault];
    const moment = { 0: 'start', [REQUESTS / 2]: 'half', [REQUESTS - PER_ROUND]: 'end' }[asked];
    if (moment) heapMb[moment] = ((await browser.workerHeapBytes()) / 1e6).toFixed(1);
  }

  tally.doubled += repeats(subject.reports.filter((line) => line.startsWith('alert desk/')));
  tally.doubled += repeats(talos.accepted.map(({ body }) => String(body.requestId)));
  return { requests: REQUESTS, answeredHere: talos.accepted.length, ...tally, heapMb };
});

console.log(report);
process.exit(report.missed + report.ghost + report.doubled > 0 ? 1 : 0);
