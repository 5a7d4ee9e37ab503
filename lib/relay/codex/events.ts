import type { Step } from '@/lib/model/decoder';
import { describeItem } from '@/lib/records/codex/items';
import { abridged, turnEvent } from '@/lib/records/record';
import type { AgentEvent } from '../core/hub';
import { reasonOf } from './facts';
import type { Fact } from './state/fact';
import type { Notification } from './wire';

/** The event that tells browsers of a fact, if there is one. */
export function eventOfFact(fact: Fact): AgentEvent | undefined {
  switch (fact.type) {
    case 'turn-started':
      return {
        type: 'turn/started',
        time: fact.at,
        ...turnEvent({ id: fact.turnId, action: 'start' }),
      };
    case 'turn-ended': {
      const { turnId: id, ending, error: output } = fact;
      return {
        type: 'turn/completed',
        time: fact.at,
        ...turnEvent({ id, action: 'end', ending, output }),
      };
    }
    case 'item': {
      const { item, isDone, turnId } = fact;
      const type = isDone ? 'item/completed' : 'item/started';
      return {
        type,
        time: fact.at,
        ...describeItem(item, isDone),
        raw: abridged({ turnId, item }),
      };
    }
    default:
      return undefined;
  }
}

function deltaOf(kind: 'message' | 'reasoning' | 'tool', id: string, delta: string) {
  const content = kind === 'tool' ? { output: delta } : { text: delta };
  const steps: Step[] = [{ kind, id, action: 'delta', ...content }];
  return { family: kind === 'message' ? 'text' : kind, summary: delta, steps } as const;
}

/** What a notification that is no fact means. */
export function describeNotification({ method, params }: Notification): Omit<AgentEvent, 'type'> {
  switch (method) {
    case 'item/agentMessage/delta':
    case 'item/plan/delta':
      return deltaOf('message', params.itemId, params.delta);
    case 'item/reasoning/summaryTextDelta':
      return deltaOf('reasoning', params.itemId, params.delta);
    case 'item/commandExecution/outputDelta':
      return deltaOf('tool', params.itemId, params.delta);
    case 'error': {
      const label = reasonOf(params.error);
      const steps: Step[] = params.willRetry ? [{ kind: 'retry', action: 'start', label }] : [];
      return { family: 'run', summary: `Error: ${label}`, steps };
    }
    case 'thread/name/updated':
      return { family: 'state', summary: `Named “${params.threadName ?? ''}”` };
    default:
      return { family: 'state', summary: method };
  }
}
