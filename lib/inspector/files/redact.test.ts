import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decoders } from '@/lib/backends/decoders';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { decoderOf } from '../events/decoders';
import type { EventIndex } from '../events/event-index';
import { PRIVATE_FRAMES } from '../testing/private-frames';
import { exported, inspect, live, open, partOf, sessionOf } from '../testing/samples';
import { Redactor } from './redact';

/** One word and one number, as an id and a count would be. */
const WORD = 'pin_4821';
const NUMBER = 4111_1111_1111_1111;
const MARKS = new RegExp(`${WORD}|${NUMBER}`);

function nest([key, ...rest]: string[], leaf: unknown): unknown {
  if (key === undefined) return leaf;
  return key === '*' ? [nest(rest, leaf)] : { [key]: nest(rest, leaf) };
}

/** A marked value under each ending of each path that the decoder keeps. */
function mimics(structure: string[]): unknown[] {
  const paths = structure.map((entry) => entry.replace(/^.*:|[=?].*$/g, '').split('.'));
  const endings = new Set(paths.flatMap((keys) => keys.map((_, at) => keys.slice(at).join('.'))));
  return [...endings].flatMap((path) => [WORD, NUMBER].map((leaf) => nest(path.split('.'), leaf)));
}

const marked = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: 'small' },
    fc.constantFrom<unknown>(WORD, NUMBER, `${WORD} in prose`),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(WORD, 'id', 'type', 'name', 'secret_id', '*'), tie('value')),
  ),
})).value;

/** Adds a field to every object, at every depth. */
function withField(json: unknown, key: string, value: unknown): unknown {
  if (Array.isArray(json)) return json.map((each) => withField(each, key, value));
  if (typeof json !== 'object' || json === null) return json;
  const fields = Object.entries(json).map(([name, each]) => [name, withField(each, key, value)]);
  return { ...Object.fromEntries(fields), [key]: value };
}

const outcomesOf = ({ items }: EventIndex) =>
  items
    .filter(({ kind }) => ['turn', 'tool', 'request'].includes(kind))
    .map(({ kind, id, ending, resolution, exitCode, failed, startedAt, endedAt, durationMs }) => ({
      ...{ kind, id, ending, resolution, exitCode, failed },
      ...{ startedAt, endedAt, durationMs },
    }));

describe.each(['ag-ui', ...decoders.keys()])('a redacted export of %s', (kind) => {
  const framesOf = PRIVATE_FRAMES[kind] ?? expect.unreachable(`${kind} has no sample frames.`);
  const session = sessionOf(kind, { title: WORD, id: WORD });
  const decoder = decoderOf(kind, decoders);

  it('keeps nothing of an input, output, form or answer that mimics structure', () => {
    const redactor = new Redactor();
    const leaks = mimics(decoder.structure ?? [])
      .flatMap((value) => framesOf(value, WORD))
      .map((frame) => redactor.redact(live(frame), decoder).data)
      .filter((data) => MARKS.test(data));
    expect(leaks).toEqual([]);
  });

  it('keeps no marked value, wherever it is planted', async () => {
    const key = fc.constantFrom(WORD, 'access_key_id', 'cardID', '*');
    const property = fc.asyncProperty(marked, key, async (value, extra) => {
      const data = JSON.stringify(value);
      const frames = framesOf(value, WORD).map((frame) => live(withField(frame, extra, value)));
      const events: LoggedEvent[] = [
        ...frames,
        ...frames.map((event) => ({ ...event, data: event.data.slice(0, -9), cutFrom: 2 ** 21 })),
        { origin: 'live', data: `${WORD} ${data}` },
        { origin: 'sent', name: `POST /${WORD}/reply`, data: JSON.stringify({ type: WORD }) },
        { origin: 'reply', name: '200', data: JSON.stringify({ id: WORD, value }) },
        { origin: 'reply', name: 'failed', data: WORD },
      ];
      const file = await exported([partOf(session, events)], true);
      expect(await file.text()).not.toMatch(MARKS);
    });
    await fc.assert(property, { seed: 5, numRuns: 30 });
  });

  it('keeps every outcome and time, and reads without a fault', async () => {
    const events = framesOf({ pin: NUMBER }, WORD).map((frame, at) => live(frame, { at }));
    const parts = [partOf(session, events)];
    const before = (await inspect(parts)).index;
    const { inspection, redacted } = await open(await exported(parts, true));
    expect(outcomesOf(before).some(({ resolution }) => resolution)).toBe(true);
    expect(outcomesOf(inspection.index)).toEqual(outcomesOf(before));
    expect([redacted, inspection.index.faults]).toEqual([true, []]);
  });
});
