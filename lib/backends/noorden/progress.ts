import { asArray, asNumber } from '@/lib/model/json';
import type { SessionState, Usage } from '@/lib/model/session';
import { count, tail } from '@/lib/model/text';
import { contentOf, errorOf, type NoordenEvent, seconds, usageOf } from './event';

/** How far a session has come, as its events tell. Plain JSON. */
export interface Progress {
  /** The last `seq` taken. */
  cursor: number;
  state?: SessionState;
  terminated?: boolean;
  /** An interrupt was posted, and the session has not run since. */
  interrupted?: boolean;
  activity?: string;
  lastMessage?: string;
  /** An error that nothing has made good since. */
  error?: string;
  usage?: Usage;
  sandboxMs?: number;
  mountAttempts?: number;
  modelStartedAt?: number;
  modelMs?: number;
}

export function mountingText({ files, skills }: NoordenEvent['fields']): string {
  const total = asNumber(files);
  return `skills (${total === undefined ? asArray(skills).length : count(total, 'file')})`;
}

function restingState({ interrupted, error }: Progress): SessionState {
  return interrupted ? 'stopped' : error ? 'failed' : 'finished';
}

function addUsage(total: Usage | undefined, more: Usage | undefined): Usage | undefined {
  if (!total || !more) return total ?? more;
  const cost = (total.cost ?? 0) + (more.cost ?? 0) || undefined;
  return { input: total.input + more.input, output: total.output + more.output, cost };
}

/** What one event changes. `at` is its time, where that is known. */
export function advance(
  progress: Progress,
  { type, fields }: NoordenEvent,
  at?: number,
): Partial<Progress> {
  // Any sign of work ends start-up, since a phase's own end may never come.
  const working = {
    state:
      progress.state === 'starting' || progress.state === 'retrying' ? 'running' : progress.state,
    activity: undefined,
    error: undefined,
  } as const;
  switch (type) {
    case 'session.sandbox_starting':
      return { state: 'starting', activity: 'starting the sandbox' };
    case 'session.sandbox_started': {
      const sandboxMs = asNumber(fields.ms);
      return {
        sandboxMs,
        activity: `sandbox ready${sandboxMs ? ` in ${seconds(sandboxMs)}` : ''}`,
      };
    }
    case 'agent.skills_mounting': {
      const mountAttempts = (progress.mountAttempts ?? 0) + 1;
      const again = mountAttempts > 1 ? `, attempt ${mountAttempts}` : '';
      return {
        state: 'starting',
        mountAttempts,
        activity: `mounting ${mountingText(fields)}${again}`,
      };
    }
    case 'agent.skills_mounted':
      return { ...working, mountAttempts: undefined };
    case 'session.status_running':
      return { ...working, state: 'running', interrupted: undefined };
    case 'session.status_rescheduled':
      return { state: 'retrying', activity: 'rescheduled' };
    case 'session.status_idle':
      return { state: restingState(progress), activity: undefined };
    case 'session.status_terminated':
      return { state: restingState(progress), activity: undefined, terminated: true };
    case 'session.error': {
      const { message, fatal } = errorOf(fields);
      const isResting = progress.state === 'finished' || progress.state === 'stopped';
      const retries = fatal === false && !isResting;
      return { error: message, state: fatal ? 'failed' : retries ? 'retrying' : progress.state };
    }
    case 'user.interrupt':
      return { interrupted: true };
    case 'agent.message':
      return { ...working, lastMessage: tail(contentOf(fields)) };
    case 'agent.thinking':
      return { ...working, activity: 'thinking' };
    case 'agent.tool_use':
    case 'agent.mcp_tool_use':
    case 'agent.custom_tool_use':
      return working;
    case 'span.model_request_start':
      return { ...working, activity: 'calling the model', modelStartedAt: at };
    case 'span.model_request_end': {
      const measured = at && progress.modelStartedAt && at - progress.modelStartedAt;
      return {
        activity: undefined,
        usage: addUsage(progress.usage, usageOf(fields)),
        modelStartedAt: undefined,
        modelMs: asNumber(fields.durationMs ?? fields.ms) ?? measured,
      };
    }
    default:
      return {};
  }
}
