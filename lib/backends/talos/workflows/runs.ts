import { asNumber, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { WorkflowRun } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';

const FINAL_STATUSES = new Set(['succeeded', 'succeeded_with_set_aside', 'failed', 'cancelled']);

/** A workflow run, with TALOS's own word for its status. */
export interface Run extends WorkflowRun {
  /** How many frames its stream has brought. */
  updates: number;
  streamError?: string;
}

export const isOver = ({ status }: Run): boolean => FINAL_STATUSES.has(status);

export function readRun({ runId, title, status, steps }: JsonRecord): Run {
  const { terminal, total } = asRecord(steps);
  return {
    id: String(runId),
    title: oneLine(stringify(title ?? runId)),
    status: stringify(status),
    done: asNumber(terminal) ?? 0,
    total: asNumber(total) ?? 0,
    updates: 0,
  };
}

/** Takes a frame of the run's stream. Even one that asks for a resync has the totals. */
export function advanceRun(run: Run, name: string | undefined, frame: JsonRecord): void {
  run.updates++;
  run.streamError = name === 'run-error' ? stringify(frame.code) : undefined;
  run.status = asString(frame.status) ?? run.status;
  run.done = asNumber(frame.terminated) ?? run.done;
  run.total = asNumber(frame.total) ?? run.total;
}

export function describeRun({ id, title, status, done, total, streamError }: Run): WorkflowRun {
  const words = status.replace('with_set_aside', 'with steps set aside').replaceAll('_', ' ');
  const failure = streamError ? ` (live progress failed: ${streamError})` : '';
  return { id, title, done, total, status: words + failure };
}
