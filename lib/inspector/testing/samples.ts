import { decoders } from '@/lib/backends/decoders';
import { pack } from '@/lib/model/chunk';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { decoderOf } from '../events/decoders';
import type { InspectedSession, SessionChunk } from '../events/session';
import { exportEvents } from '../files/export';
import { importEvents } from '../files/import';
import type { PatternTester } from '../filter/search';
import { Inspection } from '../inspection';

const testHere: PatternTester = async (patterns, texts) =>
  texts.map((ofEvent) =>
    patterns.every((pattern) => ofEvent.some((text) => new RegExp(pattern, 'i').test(text))),
  );

export function sessionOf(kind: string, more?: Partial<InspectedSession>): InspectedSession {
  const decoder = decoderOf(kind, decoders);
  return { key: 'c1/s1', kind, title: 'Fix the build', decoder, evicted: 0, lost: 0, ...more };
}

export function live(json: unknown, more?: Partial<LoggedEvent>): LoggedEvent {
  return { origin: 'live', data: JSON.stringify(json), ...more };
}

export function partOf(
  session: InspectedSession,
  events: LoggedEvent[],
  orders?: number[],
): SessionChunk {
  return { session, chunk: pack(events, orders ?? events.map((_, index) => index)) };
}

export async function inspect(parts: SessionChunk[], test = testHere): Promise<Inspection> {
  const inspection = new Inspection(test, () => {});
  inspection.append(parts);
  await inspection.settled();
  return inspection;
}

/** One session's index. An event is its JSON, or else a whole row of the log. */
export async function indexOf(kind: string, events: object[], more?: Partial<InspectedSession>) {
  const logged = events.map((each) => ('origin' in each ? (each as LoggedEvent) : live(each)));
  return (await inspect([partOf(sessionOf(kind, more), logged)])).index;
}

export async function exported(parts: SessionChunk[], redacted: boolean) {
  const sessions = [...new Set(parts.map(({ session }) => session))];
  return (await exportEvents({ sessions, events: 0, parts }, redacted)).file;
}

export function eventsOf({ table }: Inspection): LoggedEvent[] {
  return Array.from({ length: table.length }, (_, index) => table.event(index));
}

export async function open(...pieces: BlobPart[]) {
  const imported = await importEvents(new File(pieces, 'capture'), decoders);
  const inspection = await inspect(imported.parts);
  return { ...imported, inspection, loaded: eventsOf(inspection) };
}

/** A whole run in standard AG-UI, a second apart. */
export const RUN = [
  { type: 'RUN_STARTED', threadId: 't', runId: 'r1' },
  { type: 'TEXT_MESSAGE_START', messageId: 'm1', role: 'assistant' },
  { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm1', delta: 'Perché ' },
  { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm1', delta: 'no? 🙂' },
  { type: 'TEXT_MESSAGE_END', messageId: 'm1' },
  { type: 'TOOL_CALL_START', toolCallId: 'c1', toolCallName: 'run_shell' },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'c1', delta: '{"command":"rm -rf ' },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'c1', delta: '/tmp/build"}' },
  { type: 'TOOL_CALL_END', toolCallId: 'c1' },
  { type: 'TOOL_CALL_RESULT', toolCallId: 'c1', content: [{ type: 'text', text: 'removed' }] },
  { type: 'RUN_FINISHED', runId: 'r1', usage: [{ inputTokens: 12, outputTokens: 3 }] },
].map((event, index) => ({ ...event, timestamp: 1_700_000_000_000 + index * 1000 }));
