import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import type { Stored } from './calls';
import type { Config } from './config';
import type { Feed } from './feed';
import { type Post, type PostedEvent, textBlocks } from './post';

const UNCHECKED = 'Sent. The log could not be read, so another answer may have come first.';

interface Reply {
  event: PostedEvent;
  /** What the log will hold if this answer is the one that is kept. */
  ours: Stored;
}

function confirmation(toolUseId: string, { choiceId, note }: Answer, config: Config): Reply {
  const decision = choiceId === 'allow' ? config.allowWord : config.denyWord;
  const reason = (choiceId !== 'allow' && note?.trim()) || undefined;
  // One key for either decision, so that a call can never be both allowed and denied.
  const idempotencyKey = `tc-${toolUseId}`;
  return {
    event: { type: 'user.tool_confirmation', toolUseId, decision, reason, idempotencyKey },
    ours: { decision },
  };
}

function result(toolUseId: string, { text, isError }: NonNullable<Answer['result']>): Reply {
  const content = textBlocks(text);
  const idempotencyKey = `ctr-${toolUseId}`;
  return {
    event: { type: 'user.custom_tool_result', toolUseId, content, isError, idempotencyKey },
    ours: { text, isError },
  };
}

function isSame(a: Stored, b: Stored): boolean {
  return a.decision === b.decision && a.text?.trim() === b.text?.trim() && a.isError === b.isError;
}

function lostTo({ decision, text, isError }: Stored, config: Config): string {
  if (text === undefined) {
    return `Already ${decision === config.allowWord ? 'allowed' : 'denied'} by an earlier answer.`;
  }
  const kept = isError ? 'error' : 'result';
  return `Your result was not used. Another ${kept} was stored first: “${oneLine(text, 200)}”`;
}

export async function sendAnswer(
  { post, config }: { post: Post; config: Config },
  feed: Feed,
  request: AgentRequest,
  answer: Answer,
): Promise<SendResult> {
  const id = String(request.wire);
  const confirms = request.kind === 'approval';
  const reply = confirms
    ? confirmation(id, answer, config)
    : answer.result && result(id, answer.result);
  if (!reply) return { status: 'failed', message: 'Type the result first.' };

  const { fate, wasRead, failure } = await post(feed, reply.event);
  const stored = (confirms ? feed.calls.confirmations : feed.calls.results).get(id);
  if (stored) {
    feed.withdraw(request);
    if (!isSame(stored, reply.ours)) return { status: 'gone', message: lostTo(stored, config) };
    return fate === 'refused'
      ? { status: 'gone', message: 'Already answered.' }
      : { status: 'done' };
  }
  if (fate === 'accepted') {
    // That a posted event comes back in the log is likely, but not promised.
    if (confirms) feed.calls.confirm(id, reply.ours, Date.now());
    else feed.calls.resolve(id, reply.ours);
    feed.withdraw(request);
    return { status: 'done', message: wasRead ? undefined : UNCHECKED };
  }
  return feed.requests.some((waiting) => waiting.id === request.id)
    ? { status: 'failed', message: failure }
    : { status: 'gone', message: 'The session no longer waits for this.' };
}
