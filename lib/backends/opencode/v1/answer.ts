import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import { problemOf } from '@/lib/stream/server-error';
import { deliver } from '../../delivery';
import { inDirectory, sessionPath } from './api';
import { type Wire, wireOf } from './asks';
import { checkDirectory, readRunning } from './check-directory';
import { wordReply } from './decisions';
import { WITHDRAWN } from './ledger';
import type { View } from './view';

function postFor(wire: Wire, { choiceId, note, replies = [] }: Answer): [string, object] {
  const skips = wire.type === 'question' && choiceId === 'reject';
  const route = `/${wire.type}/${encodeURIComponent(wire.id)}/${skips ? 'reject' : 'reply'}`;
  const path =
    wire.engine === 'v1'
      ? inDirectory(route, wire.directory)
      : sessionPath('v2', wire.sessionId) + route;
  if (wire.type === 'permission') {
    return [
      path,
      { reply: choiceId, message: (choiceId === 'reject' && note?.trim()) || undefined },
    ];
  }
  const answers = replies.map(({ picked, ownWords }) =>
    ownWords ? [...picked, ownWords] : picked,
  );
  return [path, skips ? {} : { answers }];
}

async function checkSession(view: View, wire: Wire): Promise<void> {
  const running = await readRunning(view, wire.engine, wire.directory);
  await checkDirectory(view, wire, running, wire.sessionId);
}

function gone(decision: string | undefined): SendResult {
  const message =
    decision === WITHDRAWN
      ? 'It no longer waits: it was answered elsewhere, or its turn was stopped.'
      : 'Already answered.';
  return { status: 'gone', message };
}

export async function answer(
  view: View,
  request: AgentRequest,
  given: Answer,
): Promise<SendResult> {
  const { api, ledger, host } = view;
  const wire = wireOf(request);
  const failed = (error: unknown, lead = ''): SendResult => ({
    status: 'failed',
    message: lead + problemOf(api.explain(error)).message,
  });
  // Always, since a stream that looks open may be mute. Allowing a stopped edit still changes the
  // file, and denying one denies the session's live requests.
  try {
    await checkSession(view, wire);
  } catch (error) {
    return failed(error, 'Nothing was sent. ');
  }
  const current = view.requests().find(({ id }) => id === request.id);
  if (!current) return gone(ledger.decision(request.id));
  const choice = current.choices.find(({ id }) => id === given.choiceId);
  if (!choice || choice.alsoSettles?.some((id) => !given.alsoSettles?.includes(id))) {
    const message = 'Nothing was sent: that choice now settles other requests too. Look again.';
    return { status: 'failed', message };
  }

  const [path, body] = postFor(wire, given);
  const decision = wordReply(wire.type, choice.id);
  const post = { sessionId: wire.sessionId, url: api.url(path), body };
  const delivery = await deliver(host, api.client, post);
  if (delivery.fate === 'accepted') {
    const denied = choice.role === 'refuse' ? (choice.alsoSettles ?? []) : [];
    for (const id of [request.id, ...denied]) ledger.close(id, decision);
    return { status: 'done' };
  }
  if (delivery.fate === 'refused') {
    if (!delivery.reply.text.includes('NotFoundError')) return failed(delivery.error);
    ledger.close(request.id, 'Answered');
    return gone('Answered');
  }

  await checkSession(view, wire).catch(() => undefined);
  if (ledger.isOffered(request.id)) return failed(delivery.error);
  if (ledger.decision(request.id) === decision) return { status: 'done' };
  return {
    status: 'gone',
    message: 'It no longer waits, but OpenCode did not confirm this answer.',
  };
}
