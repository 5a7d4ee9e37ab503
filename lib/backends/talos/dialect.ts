import type { Description, Dialect, ItemKind, Step } from '@/lib/model/dialect';
import type { Frame } from '@/lib/model/logged-event';
import type { FileChange } from '@/lib/model/request';
import type { Usage } from '@/lib/model/session';
import { oneLine, parseJson } from '@/lib/model/text';
import { fieldsOf, listOf, numberOf, textOf, timeOf } from '../loose';
import { readEvent, requestNews, type TalosEvent } from './event';
import { changedFile, MEANINGS, summarise, summariseRun } from './summaries';

export function usageOf(value: unknown): Usage | undefined {
  const { prompt_tokens: input, completion_tokens: output, cost } = fieldsOf(value);
  if (typeof input !== 'number') return undefined;
  return { input, output: numberOf(output) ?? 0, cost: numberOf(cost) };
}

function stepsOf(event: TalosEvent, summary: string): Step[] {
  const { type, body } = event;
  const step = (
    kind: ItemKind,
    id: unknown,
    action: Step['action'],
    more?: Partial<Step>,
  ): Step[] => [{ kind, id: textOf(id), action, ...more }];
  const news = requestNews(event);
  if (news?.decision) return step('request', news.id, 'end', { output: news.decision });
  if (news)
    return body.rigiocoAttesa
      ? step('request', news.id, 'update')
      : step('request', news.id, 'start', { label: summary });

  const text = textOf(body.delta);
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
        text: textOf(body.testo),
      });
    case 'TextMessageStart':
    case 'ReasoningMessageStart':
      return step(spoken, body.messageId, 'start', { label: textOf(body.role) });
    case 'TextMessageContent':
    case 'ReasoningMessageContent':
      return step(spoken, body.messageId, 'delta', { text });
    case 'TextMessageEnd':
    case 'ReasoningMessageEnd':
      return step(spoken, body.messageId, 'end');
    case 'ToolCallStart':
      return step('tool', body.toolCallId, 'start', { label: textOf(body.toolCallName) });
    case 'ToolCallArgs':
      return step('tool', body.toolCallId, 'delta', { text });
    case 'ToolCallOutput':
      return step('tool', body.toolCallId, 'delta', { output: text });
    case 'ToolCallResult':
      return step('tool', body.toolCallId, 'end', {
        output: textOf(body.content),
        exitCode: numberOf(body.exitCode),
        failed: body.isError === true,
        durationMs: numberOf(body.durataMs),
      });
    case 'ComandoUtenteIniziato':
      return step('tool', body.comandoId, 'start', {
        label: 'your command',
        text: textOf(body.comando),
      });
    case 'ComandoUtenteFinito':
      return step('tool', body.comandoId, 'end', {
        output: textOf(body.errore),
        exitCode: numberOf(body.codice),
      });
    case 'consumo-fornitore':
      return step('model', `call-${event.seq}`, 'whole', { label: textOf(body.model) });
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
  return listOf(operations).flatMap((operation): FileChange[] => {
    const { path: pointer, value: after, prima } = fieldsOf(operation);
    const path = changedFile(pointer);
    return path && typeof after === 'string'
      ? [{ type: 'change', path, before: textOf(prima) ?? null, after }]
      : [];
  });
}

function describe({ name, data }: Frame): Description {
  const json = parseJson(data);
  if (json === undefined)
    return { type: name ?? 'message', family: 'custom', summary: oneLine(data), flaw: 'not-json' };
  if (name === 'run-update' || name === 'run-error')
    return { type: name, family: 'run', summary: summariseRun(name, fieldsOf(json)) };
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
    time: timeOf(body.avviatoA ?? body.at ?? body.emittedAt),
    steps: stepsOf(event, summary),
    changes: type === 'StateDelta' ? changesOf(body.delta) : undefined,
    usage: type === 'consumo-fornitore' ? usageOf(body.usage) : undefined,
  };
}

export const dialect: Dialect = {
  describe,
  needStart: ['message', 'reasoning', 'tool'],
  turnEndClosesRequests: false,
};
