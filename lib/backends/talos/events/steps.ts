import type { Step } from '@/lib/model/decoder';
import { asNumber, asRecord, asString } from '@/lib/model/json';
import type { TalosEvent } from './event';
import { requestEventOf } from './requests';

/** Only the wording of a tool's result links a call to the sub-agent that it started. */
const STARTED_SUB_AGENT = /^Sub-agent (\S+) started in the background/;

function userMessage({ seq }: TalosEvent, text: unknown): Step {
  const id = `prompt-${seq}`;
  return { kind: 'message', id, action: 'whole', label: 'user', text: asString(text) };
}

function requestSteps(event: TalosEvent, summary: string): Step[] {
  const request = requestEventOf(event);
  if (!request) return [];
  const { id, resolution } = request;
  const { rigiocoAttesa: isReminder, toolCallId, azione } = event.body;
  if (resolution) return [{ kind: 'request', id, action: 'end', resolution }];
  if (isReminder) return [{ kind: 'request', id, action: 'update' }];
  const callId = asString(toolCallId ?? asRecord(azione).toolCallId);
  return [{ kind: 'request', id, action: 'start', label: summary, callId }];
}

export function stepsOf(event: TalosEvent, summary: string): Step[] {
  const { type, body, seq } = event;
  const id = asString(body.toolCallId ?? body.messageId ?? body.comandoId ?? body.runId);
  switch (type) {
    case 'TextMessageStart':
      return [{ kind: 'message', id, action: 'start', label: 'assistant' }];
    case 'TextMessageContent':
      return [{ kind: 'message', id, action: 'delta', text: asString(body.delta) }];
    case 'TextMessageEnd':
      return [{ kind: 'message', id, action: 'end' }];
    case 'ReasoningMessageStart':
      return [{ kind: 'reasoning', id, action: 'start' }];
    case 'ReasoningMessageContent':
      return [{ kind: 'reasoning', id, action: 'delta', text: asString(body.delta) }];
    case 'ReasoningMessageEnd':
      return [{ kind: 'reasoning', id, action: 'end' }];
    case 'ToolCallStart':
      return [{ kind: 'tool', id, action: 'start', label: asString(body.toolCallName) }];
    case 'ToolCallArgs':
      return [{ kind: 'tool', id, action: 'delta', text: asString(body.delta) }];
    case 'ToolCallOutput':
      return [{ kind: 'tool', id, action: 'delta', output: asString(body.delta) }];
    case 'ToolCallResult':
      return [
        {
          kind: 'tool',
          id,
          action: 'end',
          output: asString(body.content),
          childSessionId: asString(body.content)?.match(STARTED_SUB_AGENT)?.[1],
          exitCode: asNumber(body.exitCode),
          failed: body.isError === true,
          durationMs: asNumber(body.durataMs),
        },
      ];
    case 'ComandoUtenteIniziato': {
      const text = JSON.stringify({ comando: body.comando });
      return [{ kind: 'tool', id, action: 'start', label: 'your command', text }];
    }
    case 'ComandoUtenteFinito': {
      const output = asString(body.errore);
      return [{ kind: 'tool', id, action: 'end', output, exitCode: asNumber(body.codice) }];
    }
    case 'RunStarted': {
      // A turn with an `origine` was started by a sub-agent's or a workflow's result.
      const { consegna, origine } = asRecord(body.input);
      const prompt = consegna && !origine ? [userMessage(event, consegna)] : [];
      return [{ kind: 'turn', id, action: 'start' }, ...prompt];
    }
    case 'QueuedMessageDelivered':
      return body.origine ? [] : [userMessage(event, body.testo)];
    case 'RunFinished':
      return [{ kind: 'turn', id, action: 'end', ending: 'finished' }];
    case 'RunError':
      return body.code === 'fermato' || body.code === 'in-pausa'
        ? [{ kind: 'turn', action: 'end', ending: 'stopped' }]
        : [{ kind: 'turn', action: 'end', ending: 'failed', output: asString(body.message) }];
    case 'consumo-fornitore':
      return [{ kind: 'model', id: `call-${seq}`, action: 'whole', label: asString(body.model) }];
    case 'talos.provider-retry':
      return body.fase === 'fine'
        ? [{ kind: 'retry', id: asString(body.requestId), action: 'end' }]
        : [{ kind: 'retry', id: asString(body.requestId), action: 'update', label: summary }];
    case 'talos.compattazione':
      if (body.fase === 'annullata') return [];
      return body.fase === 'inizio'
        ? [{ kind: 'phase', id: `compaction-${seq}`, action: 'start', label: 'Compaction' }]
        : [{ kind: 'phase', action: 'end' }];
    default:
      return requestSteps(event, summary);
  }
}
