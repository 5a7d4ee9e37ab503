import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { chromiumPath } from '../support/chromium';
import { benchCopilot } from './copilot';
import { benchHistory } from './history';
import { benchBoard, benchKeys } from './keys';
import * as measures from './measures';
import { benchPanel } from './panel';
import { benchRelay, benchRelayAtRest, benchToolCall } from './relay';
import { type Subject, withSubject } from './subject';
import { benchReplies, benchTurns } from './turns';

type Row = Awaited<ReturnType<typeof benchPanel>>[number];
type Measure = (subject: Subject, isProduct: boolean) => Promise<number[]>;

/** For the comparisons whose margin is as small as the difference between two browsers' runs. */
const ROUNDS = 5;

const ms = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

function samplesOf(kind: 'product' | 'bare', measure: Measure): Promise<number[]> {
  return withSubject(kind, (subject) => measure(subject, kind === 'product'));
}

function quantile(samples: number[], share: number): number {
  return samples.sort((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? Number.NaN;
}

/** The two builds take turns, so that a slow minute of the machine counts against both. */
async function compare(
  name: string,
  measure: Measure,
  share: number,
  most: { times: number } | { ms: number },
  rounds = 1,
): Promise<Row[]> {
  const samples = { bare: [] as number[], product: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    for (const kind of ['bare', 'product'] as const)
      samples[kind].push(...(await samplesOf(kind, measure)));
  }
  const [bare, ours] = [quantile(samples.bare, share), quantile(samples.product, share)];
  const result = `${ms(ours)}; bare ${ms(bare)}; ${(ours / bare).toFixed(2)} times`;
  const [target, met] =
    'times' in most
      ? [`${most.times} times`, ours / bare <= most.times]
      : [`${most.ms} ms`, ours <= most.ms];
  return [{ measure: name, result, target, met }];
}

const BENCHES: Record<string, () => Promise<Row[]>> = {
  badge: () =>
    compare('Server write to badge, median', measures.streamed, 0.5, { times: 1.5 }, ROUNDS),
  flood: () => compare('Beside 5,000 events a second, p99', measures.besideFlood, 0.99, { ms: 50 }),
  async polled() {
    let perSecond = 0;
    const counting: Measure = async (subject) => {
      let requests = 0;
      subject.talos.intercept = () => void requests++;
      const startedAt = Date.now();
      const samples = await measures.withoutSlot(subject);
      perSecond = (requests * 1000) / (Date.now() - startedAt);
      return samples;
    };
    const p95 = quantile(await samplesOf('product', counting), 0.95);
    const result = `${ms(p95)}; ${perSecond.toFixed(1)} requests a second`;
    return [{ measure: 'Without a stream slot, p95', result, target: '300 ms', met: p95 <= 300 }];
  },
  async burst() {
    const toCard: Measure = (subject, isProduct) =>
      measures.behindBurst(subject, isProduct, 'card');
    const name = 'Behind 200,000 events, all logged, median';
    return [
      ...(await compare(`${name}: the badge`, measures.behindBurst, 0.5, { times: 2 })),
      ...(await compare(`${name}: the whole card`, toCard, 0.5, { times: 2 })),
    ];
  },
  popup: () =>
    compare(
      'Popup to first card, 50 waiting, median',
      measures.popupOpening,
      0.5,
      { times: 1.4 },
      ROUNDS,
    ),
  finished: () =>
    compare('Processor time for a list of 5,001 sessions', measures.besideFinished, 0.5, {
      times: 2,
    }),
  async crowd() {
    const among = async (waiting: number): Promise<number> =>
      quantile(
        await samplesOf('product', (subject) => measures.oneMoreAmong(subject, waiting)),
        0.5,
      );
    const [few, many] = [await among(100), await among(1_000)];
    const result = `${ms(many)}; ${ms(few)}; ${(many / few).toFixed(2)} times`;
    return [
      {
        measure: 'One more request among 1,000 against 100, median',
        result,
        target: '1.5 times',
        met: many / few <= 1.5,
      },
    ];
  },
  async scale() {
    const few = await withSubject('product', (subject) => measures.atScale(subject, 50));
    const many = await withSubject('product', (subject) => measures.atScale(subject, 500));
    const [time, heap] = [many.ms / few.ms, many.heapMb / few.heapMb];
    return [
      {
        measure: '500 sessions against 50: time to a true badge',
        result: `${ms(many.ms)}; ${ms(few.ms)}; ${time.toFixed(2)} times`,
        target: '10 times',
        met: time <= 10,
      },
      {
        measure: '500 sessions against 50: worker heap',
        result: `${many.heapMb.toFixed(1)} MB; ${few.heapMb.toFixed(1)} MB; ${heap.toFixed(2)} times`,
        target: '10 times, 50 MB',
        met: heap <= 10 && many.heapMb < 50,
      },
    ];
  },
  async rest() {
    const {
      streams,
      checksPerHalfMinute: checks,
      firstRequestMs,
    } = await withSubject('product', measures.atRest);
    const result = `${streams} streams; ${checks} request per 30 s`;
    return [
      {
        measure: 'Nothing running for an hour',
        result,
        target: '0; 1',
        met: streams === 0 && checks === 1,
      },
      {
        measure: 'The first request after that, at worst',
        result: ms(firstRequestMs),
        target: '31,000 ms',
        met: firstRequestMs <= 31_000,
      },
    ];
  },
  async zip() {
    const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
    const kB = statSync(`.output/${name}-${version}-chrome.zip`).size / 1000;
    return [
      {
        measure: 'Chrome zip',
        result: `${kB.toFixed(1)} kB`,
        target: '1,000 kB',
        met: kB <= 1_000,
      },
    ];
  },
  keys: benchKeys,
  board: benchBoard,
  turns: benchTurns,
  replies: benchReplies,
  panel: benchPanel,
  history: benchHistory,
  relay: benchRelay,
  sessions: benchRelayAtRest,
  hooks: benchToolCall,
  copilot: benchCopilot,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES);
const browser = execFileSync(chromiumPath(), ['--version'], { encoding: 'utf8' }).trim();
console.log(`${browser}; ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log('| Measure | Result | At most | Met |\n|---|---|---|---|');
for (const name of names) {
  const bench = BENCHES[name];
  if (!bench) throw new Error(`“${name}” is not one of: ${Object.keys(BENCHES).join(', ')}.`);
  for (const { measure, result, target, met } of await bench()) {
    console.log(`| ${measure} | ${result} | ${target} | ${met ? 'yes' : 'NO'} |`);
  }
}
// The simulator's reminders would keep the process alive.
process.exit();
