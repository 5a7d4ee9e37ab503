import { backends } from '@/lib/backends';
import { pack } from '@/lib/model/chunk';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { type Decoders, decoderOf } from '../decoders';
import type { Part, Source } from '../event-table';
import { importEvents } from '../import';
import { Inspection } from '../inspection';
import type { PatternTester } from '../search';

export const decoders: Decoders = new Map(
  [...backends].map(([kind, each]) => [kind, each.decoder]),
);

const testHere: PatternTester = async (patterns, texts) =>
  texts.map((ofEvent) =>
    patterns.every((pattern) => ofEvent.some((text) => new RegExp(pattern, 'i').test(text))),
  );

export function sourceOf(kind: string, more?: Partial<Source>): Source {
  const decoder = decoderOf(kind, decoders);
  return { key: 'c1/s1', kind, title: 'Fix the build', decoder, evicted: 0, lost: 0, ...more };
}

export function live(json: unknown, more?: Partial<LoggedEvent>): LoggedEvent {
  return { origin: 'live', data: JSON.stringify(json), ...more };
}

export function partOf(source: Source, events: LoggedEvent[], orders?: number[]): Part {
  return { source, chunk: pack(events, orders ?? events.map((_, index) => index)) };
}

export async function inspect(parts: Part[], test = testHere): Promise<Inspection> {
  const inspection = new Inspection(test, () => {});
  inspection.append(parts);
  await inspection.settled();
  return inspection;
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
