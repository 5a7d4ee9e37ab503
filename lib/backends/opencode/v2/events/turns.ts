import type { Step } from '@/lib/model/decoder';
import { asNumber, asString, stringify } from '@/lib/model/json';
import type { Ending } from '@/lib/model/session';
import { fieldsOf } from '../../fields';
import { contextOf } from '../../tokens';
import type { Data } from '../published';
import { usageOf } from '../state/sessions';
import { type Describers, errorMessage, type Meaning } from './envelope';

const INTERRUPTIONS = new Map<unknown, string>([
  // A real shutdown sends no event.
  ['shutdown', 'The turn ended at a refusal. OpenCode resumes it at its next start'],
  ['superseded', 'The turn gave way to another'],
  ['inactivity', 'The turn was stopped for inactivity'],
]);

function run(summary: string, ...steps: Step[]): Meaning {
  return { family: 'run', summary, steps };
}

function turnEnd(summary: string, ending: Ending, output?: string): Meaning {
  return run(summary, { kind: 'turn', action: 'end', ending, output, failed: ending === 'failed' });
}

function modelCall(
  data: Pick<Data<'session.step.started'>, 'assistantMessageID'>,
  action: Step['action'],
): Step {
  return { kind: 'model', id: asString(data.assistantMessageID), action };
}

function compaction(action: Step['action']): Step {
  return { kind: 'phase', id: 'compaction', action, label: 'Compacting the conversation' };
}

export const TURN_EVENTS: Describers = {
  'session.execution.started': () => run('A turn started', { kind: 'turn', action: 'start' }),
  'session.execution.succeeded': () => turnEnd('The turn finished', 'finished'),
  'session.execution.failed': ({ error }) =>
    turnEnd(`The turn failed: ${errorMessage(error) ?? ''}`, 'failed', errorMessage(error)),
  'session.execution.interrupted': ({ reason }) =>
    turnEnd(INTERRUPTIONS.get(reason) ?? 'The turn was stopped', 'stopped'),

  'session.step.started'(data) {
    const label = asString(fieldsOf(data.model).id);
    const step = { ...modelCall(data, 'start'), label };
    // The event is sent only once the model has begun to reply.
    return {
      ...run(`Calling the model ${label ?? ''}`, step),
      time: asNumber(data.started),
      session: { model: label },
    };
  },
  'session.step.first-token': () => run('The model began to reply'),
  // The step itself lasts until its tools have run, which includes any wait for a person.
  'session.step.streamed': (data) => run('The model replied', modelCall(data, 'end')),
  'session.step.ended': (data) => ({
    ...run(`The step ended: ${stringify(data.finish)}`),
    session: { context: contextOf(data.tokens) },
    usage: usageOf(data),
  }),
  'session.step.failed'(data) {
    const failed = fieldsOf(data.error).type !== 'aborted';
    const step = { ...modelCall(data, 'end'), failed };
    const summary = `The step ${failed ? 'failed' : 'ended'}: ${errorMessage(data.error) ?? ''}`;
    return { ...run(summary, step), usage: usageOf(data) };
  },
  'session.retry.scheduled'(data) {
    const label = errorMessage(data.error);
    const summary = `Retrying, attempt ${stringify(data.attempt)}: ${label ?? ''}`;
    const failedCall = { ...modelCall(data, 'end'), failed: true };
    return run(summary, failedCall, { kind: 'retry', action: 'start', label });
  },

  'session.compaction.started': () => run('Compacting the conversation', compaction('start')),
  'session.compaction.delta': () => run('More of the summary'),
  'session.compaction.ended': () => run('The conversation was compacted', compaction('end')),
  'session.compaction.failed': ({ error }) =>
    run(`Compacting failed: ${errorMessage(error) ?? ''}`, { ...compaction('end'), failed: true }),

  'session.revert.staged': ({ revert }) => ({
    ...run('Turns were undone'),
    revertedFrom: asString(fieldsOf(revert).messageID),
  }),
  'session.revert.cleared': () => ({ ...run('Undone turns were restored'), revertedFrom: null }),
  'session.revert.committed': () => ({ ...run('The undo became final'), commitsRevert: true }),
};
