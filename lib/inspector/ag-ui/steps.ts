import type { EventCategory, ItemKind, Step } from '@/lib/model/decoder';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';

export type Meaning = [family: EventCategory, summary: string, steps?: Step[]];

export function step(
  kind: ItemKind,
  id: unknown,
  action: Step['action'],
  more?: Partial<Step>,
): Step {
  return { kind, id: asString(id), action, ...more };
}

export function contentOf(content: unknown): string {
  if (!Array.isArray(content)) return stringify(content);
  return content.map((part) => asString(asRecord(part).text) ?? stringify(part)).join('\n');
}

/** The messages of a snapshot, or of a run's input. */
export function conversationSteps(messages: unknown): Step[] {
  return asArray(messages)
    .map(asRecord)
    .flatMap(({ id, role, content, toolCalls, toolCallId }) => {
      const text = contentOf(content ?? '');
      if (role === 'tool') return step('tool', toolCallId, 'whole', { output: text });
      if (role === 'activity') return [];
      const calls = asArray(toolCalls)
        .map(asRecord)
        .map((call) => {
          const { name, arguments: input } = asRecord(call.function);
          return step('tool', call.id, 'update', { label: asString(name), text: asString(input) });
        });
      const kind = role === 'reasoning' ? 'reasoning' : 'message';
      return [step(kind, id, 'whole', { label: asString(role), text }), ...calls];
    });
}

const STREAMS = new Map<string, [family: EventCategory, kind: ItemKind, noun: string]>([
  ['TEXT_MESSAGE', ['text', 'message', 'Message']],
  ['TOOL_CALL', ['tool', 'tool', 'Tool call']],
  ['REASONING_MESSAGE', ['reasoning', 'reasoning', 'Reasoning']],
  ['THINKING_TEXT_MESSAGE', ['reasoning', 'reasoning', 'Reasoning']],
]);

/** Text, reasoning and tool calls are all streamed in the same few parts. */
export function streamed(type: string, fields: JsonRecord): Meaning | undefined {
  const cut = type.lastIndexOf('_');
  const stream = STREAMS.get(type.slice(0, cut));
  if (!stream) return undefined;
  const [family, kind, noun] = stream;
  const isCall = kind === 'tool';
  const id = isCall ? fields.toolCallId : fields.messageId;
  const label = asString(fields.toolCallName ?? fields.role);
  const delta = step(kind, id, 'delta', { text: asString(fields.delta) });
  const quoted = JSON.stringify(delta.text?.slice(0, 200) ?? '');
  // A call's end only closes its arguments: it lasts until its result.
  const end = isCall ? [] : [step(kind, id, 'end')];
  switch (type.slice(cut + 1)) {
    case 'START':
      return [
        family,
        `${noun} begins${label ? `: ${label}` : ''}`,
        [step(kind, id, 'start', { label })],
      ];
    case isCall ? 'ARGS' : 'CONTENT':
      return [family, quoted, [delta]];
    case 'CHUNK':
      // Any chunk may be the last.
      return [family, quoted, [step(kind, id, 'update', { label }), delta, ...end]];
    case 'END':
      return isCall
        ? [family, 'Arguments complete', [step(kind, id, 'update')]]
        : [family, `${noun} complete`, end];
    default:
      return undefined;
  }
}
