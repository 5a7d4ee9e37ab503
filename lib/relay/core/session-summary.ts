import type { Step } from '@/lib/model/decoder';
import type { Usage } from '@/lib/model/session';
import { tail } from '@/lib/model/text';
import type { RelaySession } from '@/lib/protocol/relay';
import { describeCall } from '@/lib/records/describe-call';

const MAX_PROMPT = 4_000;
const MAX_MESSAGE = 20_000;

function changeOf(step: Step, time: number): Partial<RelaySession> {
  const { kind, action, label, text } = step;
  if (kind === 'turn' && action === 'start') {
    return { state: 'running', error: undefined, lastMessage: undefined, turnStartedAt: time };
  }
  if (kind === 'turn' && action === 'end') {
    const { ending: state, output: error, id: lastTurn } = step;
    return { state, error, lastTurn, turnEndedAt: time, activity: undefined };
  }
  if (kind === 'retry') return { state: 'retrying', error: label };
  if (kind === 'tool' && action !== 'delta') {
    return { activity: action === 'start' ? `in ${describeCall(step)}` : undefined };
  }
  if (kind !== 'message' || action === 'delta') return {};
  return label === 'user'
    ? { prompt: text?.slice(0, MAX_PROMPT) }
    : { lastMessage: text && tail(text, MAX_MESSAGE) };
}

/** Keeps what a browser that connects later needs for the session's row. */
export function summarize(session: RelaySession, time: number, steps: Step[] = []): RelaySession {
  const summary = { ...session };
  for (const step of steps) {
    if (summary.state === 'retrying')
      Object.assign(summary, { state: 'running', error: undefined });
    Object.assign(summary, changeOf(step, time));
  }
  return summary;
}

export function addUsage({ usage: total }: RelaySession, { input, output }: Usage): Usage {
  return { input: input + (total?.input ?? 0), output: output + (total?.output ?? 0) };
}
