import type { DecodedEvent, Decoder, ItemKind, Step } from '@/lib/model/decoder';
import { asArray, asNumber, asRecord, asString, asTime } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import type { FileChange } from '@/lib/model/request';
import type { Usage } from '@/lib/model/session';
import { oneLine, parseJson } from '@/lib/model/text';
import { readEvent, requestNews, type TalosEvent } from './event';
import { changedFile, MEANINGS, summarise, summariseRun } from './summaries';

export function usageOf(value: unknown): Usage | undefined {
  const { prompt_tokens: input, completion_tokens: output, cost } = asRecord(value);
  if (typeof input !== 'number') return undefined;
  return { input, output: asNumber(output) ?? 0, cost: asNumber(cost) };
}

function stepsOf(event: TalosEvent, summary: string): Step[] {
  const { type, body } = event;
  const step = (
    kind: ItemKind,
    id: unknown,
    action: Step['action'],
    more?: Partial<Step>,
  ): Step[] => [{ kind, id: asString(id), action, ...more }];
  const news = requestNews(event);
  if (news?.decision) return step('request', news.id, 'end', { output: news.decision });
  if (news)
    return body.rigiocoAttesa
      ? step('request', news.id, 'update')
      : step('request', news.id, 'start', { label: summary });

  const text = asString(body.delta);
  const spoken = type.startsWith('Text') ? 'message' : 'reasoning';
  switch (type) {
    case 'RunStarted':
      return step('turn', body.runId, 'start');
    case 'RunFinished':
      return step('turn', body.runId, 'end', { output: 'Finished' });
    case 'RunError':
      return step('turn', undefined, 'end', { output: summary, failed: body.code !== 'fermato' });
    case 'RunRedirectApplied':
    case 'QueuedMessageDelivered':
      return step('message', `said-${event.seq}`, 'whole', {
        label: 'user',
        text: asString(body.testo),
      });
    case 'TextMessageStart':
    case 'ReasoningMessageStart':
      return step(spoken, body.messageId, 'start', { label: asString(body.role) });
    case 'TextMessageContent':
    case 'ReasoningMessageContent':
      return step(spoken, body.messageId, 'delta', { text });
    case 'TextMessageEnd':
    case 'ReasoningMessageEnd':
      return step(spoken, body.messageId, 'end');
    case 'ToolCallStart':
      return step('tool', body.toolCallId, 'start', { label: asString(body.toolCallName) });
    case 'ToolCallArgs':
      return step('tool', body.toolCallId, 'delta', { text });
    case 'ToolCallOutput':
      return step('tool', body.toolCallId, 'delta', { output: text });
    case 'ToolCallResult':
      return step('tool', body.toolCallId, 'end', {
        output: asString(body.content),
        exitCode: asNumber(body.exitCode),
        failed: body.isError === true,
        durationMs: asNumber(body.durataMs),
      });
    case 'ComandoUtenteIniziato':
      return step('tool', body.comandoId, 'start', {
        label: 'your command',
        text: asString(body.comando),
      });
    case 'ComandoUtenteFinito':
      return step('tool', body.comandoId, 'end', {
        output: asString(body.errore),
        exitCode: asNumber(body.codice),
      });
    case 'consumo-fornitore':
      return step('model', `call-${event.seq}`, 'whole', { label: asString(body.model) });
    case 'talos.compattazione':
      if (body.fase === 'annullata') return [];
      return step(
        'phase',
        body.fase === 'inizio' ? `compaction-${event.seq}` : undefined,
        body.fase === 'inizio' ? 'start' : 'end',
        { label: 'Compaction' },
      );
    default:
      return [];
  }
}

function changesOf(operations: unknown): FileChange[] {
  return asArray(operations).flatMap((operation): FileChange[] => {
    const { path: pointer, value: after, prima } = asRecord(operation);
    const path = changedFile(pointer);
    return path && typeof after === 'string'
      ? [{ type: 'change', path, before: asString(prima) ?? null, after }]
      : [];
  });
}

function decode({ name, data }: Frame): DecodedEvent {
  const json = parseJson(data);
  if (json === undefined)
    return { type: name ?? 'message', family: 'custom', summary: oneLine(data), flaw: 'not-json' };
  if (name === 'run-update' || name === 'run-error')
    return { type: name, family: 'run', summary: summariseRun(name, asRecord(json)) };
  const event = readEvent(json) ?? { type: name ?? 'message', body: {}, custom: false };
  const { type, body, seq } = event;
  const [family] = MEANINGS.get(type) ?? [];
  const summary = summarise(event);
  return {
    type,
    family: family ?? 'custom',
    summary,
    seq,
    // CUSTOM names are an open set, so one that we do not know is no fault.
    flaw: family || event.custom ? undefined : 'unknown-type',
    time: asTime(body.avviatoA ?? body.at ?? body.emittedAt),
    steps: stepsOf(event, summary),
    changes: type === 'StateDelta' ? changesOf(body.delta) : undefined,
    usage: type === 'consumo-fornitore' ? usageOf(body.usage) : undefined,
  };
}

export const decoder: Decoder = {
  decode,
  needStart: ['message', 'reasoning', 'tool'],
  turnEndClosesRequests: false,
};
