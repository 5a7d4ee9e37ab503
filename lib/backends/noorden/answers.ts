import type { DriverContext, Settlement } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import { type Api, type PostedEvent, textBlocks } from './api';
import type { Config } from './config';
import type { StoredAnswer } from './events/open-calls';
import type { SessionLog } from './events/session-log';

const UNCHECKED = 'Sent. The log could not be read, so another answer may have come first.';

/** What the log will hold if this answer is the one that is kept. */
function storedForm(
  { kind }: AgentRequest,
  { choiceId, result }: Answer,
  config: Config,
): StoredAnswer {
  if (kind !== 'approval') return { text: result?.text, isError: result?.isError };
  return { decision: choiceId === 'allow' ? config.allowWord : config.denyWord };
}

function eventFor(
  toolUseId: string,
  { decision, text = '', isError }: StoredAnswer,
  reason?: string,
): PostedEvent {
  // One key for either decision, so that a call can never be both allowed and denied.
  return decision === undefined
    ? {
        type: 'user.custom_tool_result',
        toolUseId,
        content: textBlocks(text),
        isError,
        idempotencyKey: `ctr-${toolUseId}`,
      }
    : {
        type: 'user.tool_confirmation',
        toolUseId,
        decision,
        reason,
        idempotencyKey: `tc-${toolUseId}`,
      };
}

function storedAnswerTo(
  { kind, wire }: AgentRequest,
  { calls }: SessionLog,
): StoredAnswer | undefined {
  return (kind === 'approval' ? calls.confirmations : calls.results).get(String(wire));
}

function isSame(a: StoredAnswer, b: StoredAnswer): boolean {
  return a.decision === b.decision && a.text?.trim() === b.text?.trim() && a.isError === b.isError;
}

/** How a request that no longer has a card ended. `sent` is an answer that may have done it. */
export function settlementOf(
  request: AgentRequest,
  log: SessionLog,
  config: Config,
  sent?: Answer,
): Settlement {
  const { sessionId, id, kind, wire } = request;
  const stored = storedAnswerTo(request, log);
  if (!stored) {
    const isLeftToBackend = log.blocking.some((call) => call.id === wire);
    return { sessionId, id, resolution: isLeftToBackend ? 'dismissed' : 'withdrawn' };
  }
  const decided = stored.decision === config.allowWord ? 'allowed' : 'denied';
  const ours = sent && isSame(stored, storedForm(request, sent, config));
  return { sessionId, id, resolution: kind === 'approval' ? decided : 'answered', ours };
}

function lostTo({ decision, text, isError }: StoredAnswer, config: Config): string {
  if (text === undefined)
    return `Already ${decision === config.allowWord ? 'allowed' : 'denied'} by an earlier answer.`;
  const kept = isError ? 'error' : 'result';
  return `Your result was not used. Another ${kept} was stored first: “${oneLine(text, 200)}”`;
}

/** Posts an answer and then reads the log, because a repeated key is acknowledged like a new one. */
export async function sendAnswer(
  api: Api,
  context: DriverContext,
  log: SessionLog,
  readLog: () => Promise<unknown>,
  request: AgentRequest,
  answer: Answer,
): Promise<Delivery> {
  const confirms = request.kind === 'approval';
  if (!confirms && !answer.result) return { result: 'not-sent', message: 'Type the result first.' };
  const id = String(request.wire);
  const ours = storedForm(request, answer, api.config);
  const reason = (answer.choiceId !== 'allow' && answer.note?.trim()) || undefined;
  const delivery = await api.post(context, log.id, eventFor(id, ours, reason));
  // The reference promises this for results alone.
  if (delivery.result === 'unknown' && !confirms)
    return { ...delivery, message: `${delivery.message} Sending it again is safe.` };
  if (delivery.result !== 'accepted') return delivery;

  const wasRead = await readLog().then(
    () => true,
    () => false,
  );
  const stored = storedAnswerTo(request, log);
  if (stored && !isSame(stored, ours))
    return { result: 'already-settled', message: lostTo(stored, api.config) };
  // That a posted event comes back in the log is likely, but not promised.
  if (confirms) log.calls.confirm(id, ours);
  else log.calls.resolve(id, ours);
  return { result: 'accepted', message: wasRead ? undefined : UNCHECKED };
}
