import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { type Subject, withSubject } from '../bench/subject';
import { type Pending, SESSIONS, TARGETS, type Target } from './targets';

const REQUESTS = Number(process.env.SOAK_REQUESTS ?? 1_000);
const PER_ROUND = 20;
/** Longer than the alarm takes to bring back a killed worker. */
const PATIENCE_MS = 45_000;

const dice = fc.sample(fc.noBias(fc.nat(99)), {
  numRuns: 50 * REQUESTS,
  seed: Number(process.env.SOAK_SEED ?? 1),
});
const roll = (): number => dice.pop() ?? 0;
const repeats = (all: string[]): number => all.length - new Set(all).size;

interface Card {
  key: string;
  request: Pending & { kind: string; choices: { id: string; role: string }[] };
}

/** The cards that a page would show now. None if the worker is going down. */
function cardsOf({ probe }: Subject): Promise<Card[]> {
  return probe.run(
    () =>
      new Promise<Card[]>((resolve) => {
        const port = chrome.runtime.connect({ name: 'inbox' });
        port.onDisconnect.addListener(() => resolve([]));
        port.onMessage.addListener(({ waiting }) => {
          port.disconnect();
          resolve(waiting.put);
        });
        port.postMessage({ inspecting: [], wantsWhole: [] });
      }),
  );
}

/** Waits for the badge and the inbox to match the server, and counts what then still differs. */
async function compare(
  subject: Subject,
  target: Target,
): Promise<Record<'missed' | 'ghost' | 'doubled', number>> {
  const ids = (await target.waiting()).map(({ id }) => id);
  for (const giveUpAt = Date.now() + PATIENCE_MS; ; await setTimeout(100)) {
    const shown = (await cardsOf(subject)).map(({ request }) => request.id);
    const badge = Number(await subject.probe.run(() => chrome.action.getBadgeText({}))) || 0;
    const missed = Math.max(ids.filter((id) => !shown.includes(id)).length, ids.length - badge);
    const ghost = Math.max(shown.filter((id) => !ids.includes(id)).length, badge - ids.length);
    if (missed + ghost === 0 || Date.now() > giveUpAt)
      return { missed, ghost, doubled: repeats(shown) };
  }
}

/** Allows an approval through the extension. Resolves to whether it was reported as done. */
async function allowHere(subject: Subject, { id }: Pending): Promise<boolean> {
  const card = (await cardsOf(subject)).find(({ request }) => request.id === id);
  const choice = card?.request.choices.find(({ role }) => role === 'accept');
  if (card?.request.kind !== 'approval' || !choice) return false;
  const args = [card.key, { choiceId: choice.id }];
  const result = await subject.probe.run(
    (args) => chrome.runtime.sendMessage({ name: 'answer', args }),
    args,
  );
  return result.status === 'done';
}

async function soak(subject: Subject, target: Target) {
  const { browser, probe } = subject;
  const { secret, ...connection } = target.connection;
  const stored = {
    settings: { version: 1, connections: [connection] },
    secrets: { [connection.id]: secret ?? '' },
  };
  await probe.run((values) => chrome.storage.local.set(values), stored);
  const tally = { answeredHere: 0, kills: 0, cuts: 0, missed: 0, ghost: 0, doubled: 0, lost: 0 };
  const heapMb: string[] = [];

  async function disturb(mayKill: boolean): Promise<void> {
    const die = roll();
    if (die < 4 && target.cut) {
      target.cut();
      tally.cuts++;
    } else if (die >= 4 && die < 7 && mayKill && (await browser.find('/background.js'))) {
      await browser.killWorker();
      tally.kills++;
    }
    await setTimeout(roll() / 2);
  }

  async function check(): Promise<void> {
    const faults = await compare(subject, target);
    for (const fault of ['missed', 'ghost', 'doubled'] as const) tally[fault] += faults[fault];
  }

  for (let asked = 0; asked < REQUESTS; asked += PER_ROUND) {
    // A kill empties the heap, so the second half has none: a leak would show there.
    const mayKill = asked < REQUESTS / 2;
    for (let index = 0, first = roll(); index < PER_ROUND; index++) {
      await target.ask((first + index) % SESSIONS, roll());
      await disturb(mayKill);
    }
    await check();
    for (const request of await target.waiting()) {
      const isDone = roll() < 60 && (await allowHere(subject, request));
      const stillWaits = (await target.waiting()).some(({ id }) => id === request.id);
      tally.answeredHere += Number(isDone);
      tally.lost += Number(isDone && stillWaits);
      if (stillWaits) await target.settleElsewhere(request);
      await disturb(mayKill);
    }
    await check();
    if ([0, REQUESTS / 2, REQUESTS - PER_ROUND].includes(asked))
      heapMb.push(((await browser.workerHeapBytes()) / 1e6).toFixed(1));
  }
  tally.doubled += repeats(
    subject.reports.filter((line) => line.startsWith(`alert ${connection.id}/`)),
  );
  return { ...tally, heapMb: heapMb.join(', ') };
}

let faults = 0;
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS)) {
  const start = TARGETS[name as keyof typeof TARGETS];
  if (!start) throw new Error(`“${name}” is not one of: ${Object.keys(TARGETS).join(', ')}.`);
  const report = await withSubject('product', async (subject) => {
    const target = await start(subject);
    return soak(subject, target).finally(target.close);
  });
  console.log(name, JSON.stringify({ requests: REQUESTS, ...report }));
  faults += report.missed + report.ghost + report.doubled + report.lost;
}
process.exit(faults > 0 ? 1 : 0);
