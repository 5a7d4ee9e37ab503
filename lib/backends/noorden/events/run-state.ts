import { asNumber } from '@/lib/model/json';
import type { Ending, Usage } from '@/lib/model/session';
import { errorOf, mountingText, type NoordenEvent, seconds, usageOf } from './event';

/** What a session's status events add up to. Plain JSON. */
export interface RunState {
  state?: 'starting' | 'running' | Ending;
  terminated?: boolean;
  /** Its sandbox is being made ready, and the agent has had nothing to do yet. */
  isSettingUp?: boolean;
  /** An interrupt was posted, and the session has not run since. */
  interrupted?: boolean;
  /** An error that nothing has made good since. */
  error?: string;
  /** The `seq` of the event with which it last came to rest. */
  restedAt?: number;
  /** How far start-up has come. */
  phase?: string;
  mountAttempts?: number;
  sandboxMs?: number;
  usage?: Usage;
  /** The tokens of the last model call. */
  contextUsed?: number;
  /** When the latest turn began and ended, where the events are dated. */
  startedAt?: number;
  endedAt?: number;
  modelStartedAt?: number;
  modelMs?: number;
}

function addUsage(total: Usage | undefined, more: Usage | undefined): Usage | undefined {
  if (!total || !more) return total ?? more;
  const cost = (total.cost ?? 0) + (more.cost ?? 0) || undefined;
  return { input: total.input + more.input, output: total.output + more.output, cost };
}

/** What one event changes. `at` is its time, where that is known. */
export function advance(run: RunState, { type, fields, seq }: NoordenEvent, at?: number): RunState {
  const state = run.interrupted ? 'stopped' : run.error ? 'failed' : 'finished';
  const resting = { state, phase: undefined, restedAt: seq, endedAt: at } as const;
  // Any sign of work ends start-up, since a phase's own end may never come.
  const working: RunState = {
    state: run.state === 'starting' ? 'running' : run.state,
    phase: undefined,
    error: undefined,
    isSettingUp: undefined,
  };
  switch (type) {
    case 'session.sandbox_starting':
      return { state: 'starting', phase: 'starting the sandbox', isSettingUp: !run.state };
    case 'session.sandbox_started': {
      const sandboxMs = asNumber(fields.ms);
      return { sandboxMs, phase: `sandbox ready${sandboxMs ? ` in ${seconds(sandboxMs)}` : ''}` };
    }
    case 'agent.skills_mounting': {
      const mountAttempts = (run.mountAttempts ?? 0) + 1;
      const again = mountAttempts > 1 ? `, attempt ${mountAttempts}` : '';
      return {
        state: 'starting',
        mountAttempts,
        phase: `mounting ${mountingText(fields)}${again}`,
      };
    }
    case 'agent.skills_mounted':
      return { ...working, mountAttempts: undefined, isSettingUp: run.isSettingUp };
    case 'session.status_running':
    case 'session.status_rescheduled':
      return {
        ...{ ...working, state: 'running', interrupted: undefined },
        startedAt: run.state === 'running' ? run.startedAt : at,
      };
    case 'session.status_idle':
      // Start-up alone is no turn.
      return run.isSettingUp && !run.error ? { state: undefined, phase: undefined } : resting;
    case 'session.status_terminated':
      return { ...resting, terminated: true };
    case 'session.error': {
      const { message: error, fatal } = errorOf(fields);
      return fatal ? { ...resting, error, state: 'failed' } : { error };
    }
    case 'user.interrupt':
      // A session that waits is idle already, so no status will follow.
      return { interrupted: true, state: run.state === 'finished' ? 'stopped' : run.state };
    case 'span.model_request_start':
      return { ...working, modelStartedAt: at };
    case 'span.model_request_end': {
      const measured = at && run.modelStartedAt && at - run.modelStartedAt;
      const modelMs = asNumber(fields.durationMs ?? fields.ms) ?? measured;
      const call = usageOf(fields);
      const contextUsed = call ? call.input + call.output : run.contextUsed;
      return { usage: addUsage(run.usage, call), contextUsed, modelStartedAt: undefined, modelMs };
    }
    default:
      return /^agent\.(message|thinking|.*tool_use)$/.test(type) ? working : {};
  }
}
