import type { Step } from '@/lib/model/decoder';
import { asRecord, asString } from '@/lib/model/json';
import type { Ending, ToolCall } from '@/lib/model/session';
import { titleAfterPrompt } from '@/lib/model/session-title';
import { oneLine, parseJson, tail } from '@/lib/model/text';

export const MAX_MESSAGE = 200_000;
const MAX_PROMPT = 4_000;
const MAX_ARGUMENTS = 4_000;
const MAX_CALLS = 5;
const WAITING_FOR_MODEL = 'waiting for the model';

interface Call {
  id?: string;
  tool: string;
  /** The start of its JSON arguments. */
  args: string;
  isOpen: boolean;
}

/** What a session's events add up to. Plain JSON. */
export interface Progress {
  inTurn?: boolean;
  turnId?: string;
  /** When live events started and ended the turn, in epoch milliseconds. */
  startedAt?: number;
  endedAt?: number;
  ending?: Ending;
  error?: string;
  retryReason?: string;
  activity?: string;
  prompt?: string;
  /** Made from the prompts, for a session that its server has not named. */
  title?: string;
  /** The id of the person's latest message, whose later parts may not repeat their role. */
  promptId?: string;
  /** The id of the latest message that is neither the person's nor the agent's reply. */
  asideId?: string;
  message?: string;
  messageId?: string;
  calls?: Call[];
}

/** Forgets the turn before, so that nothing of it is quoted for this one. */
export function startTurn(progress: Progress, turnId?: string): void {
  progress.inTurn = true;
  progress.turnId = turnId;
  progress.activity = WAITING_FOR_MODEL;
  progress.ending = progress.error = progress.retryReason = undefined;
  progress.message = progress.messageId = progress.calls = undefined;
  progress.startedAt = progress.endedAt = undefined;
}

export function setPrompt(progress: Progress, prompt: string): void {
  progress.prompt = prompt;
  progress.title = titleAfterPrompt(progress.title, prompt);
}

export function applyStep(progress: Progress, step: Step): void {
  const ends = step.action === 'end' || step.action === 'whole';
  switch (step.kind) {
    case 'turn':
      if (ends) endTurn(progress, step);
      else if (step.action === 'start') continueTurn(progress, step);
      return;
    case 'retry':
      progress.retryReason = ends ? undefined : (step.label ?? 'The model is being tried again.');
      return;
    case 'message':
      applyMessage(progress, step, ends);
      return;
    case 'tool':
      applyCall(progress, step, ends);
      return;
    case 'reasoning':
      doing(progress, ends ? undefined : 'thinking');
      return;
    case 'model':
      progress.activity = ends ? undefined : 'calling the model';
      return;
    case 'phase':
      progress.activity = ends ? undefined : step.label?.toLowerCase();
  }
}

function continueTurn(progress: Progress, { id }: Step): void {
  const isAnother = id !== undefined && progress.turnId !== undefined && id !== progress.turnId;
  if (!progress.inTurn || isAnother) startTurn(progress, id);
  else progress.turnId ??= id;
}

/** Some servers report an error, and then that the turn is over, in either order. */
function endTurn(progress: Progress, step: Step): void {
  const ending = step.ending ?? (step.failed ? 'failed' : 'finished');
  if (progress.inTurn || !progress.ending || ending !== 'finished') {
    progress.ending = ending;
    progress.error = ending === 'failed' ? step.output && oneLine(step.output, 2_000) : undefined;
  }
  progress.inTurn = false;
  doing(progress, undefined);
  for (const call of progress.calls ?? []) call.isOpen = false;
}

function applyMessage(progress: Progress, step: Step, ends: boolean): void {
  const { id, label, action, text } = step;
  if (label ? label === 'user' : id !== undefined && id === progress.promptId) {
    const before = action === 'delta' ? (progress.prompt ?? '') : '';
    progress.promptId = id;
    if (text) setPrompt(progress, (before + text).slice(0, MAX_PROMPT));
    return;
  }
  if (label ? label !== 'assistant' : id !== undefined && id === progress.asideId) {
    progress.asideId = id;
    if (label === 'reasoning') doing(progress, ends ? undefined : 'thinking');
    return;
  }
  doing(progress, ends ? undefined : 'writing');
  if (action === 'start') progress.messageId = undefined;
  if (!text) return;
  const continues = action === 'delta' && (id ?? '') === progress.messageId;
  const message = continues ? progress.message + text : text;
  // Cut in large steps: this runs for every token.
  progress.message = message.length > MAX_MESSAGE * 2 ? tail(message, MAX_MESSAGE) : message;
  progress.messageId = id ?? '';
}

function applyCall(progress: Progress, { id, action, label, text }: Step, ends: boolean): void {
  let call = progress.calls?.findLast((known) => id === undefined || known.id === id);
  if (!call || (action === 'start' && (id === undefined || !call.isOpen))) {
    if (action === 'delta' || action === 'end') return;
    call = { id, tool: 'a tool', args: '', isOpen: true };
    progress.calls = [...(progress.calls ?? []), call].slice(-MAX_CALLS);
  }
  call.tool = label ?? call.tool;
  if (text !== undefined && (action !== 'delta' || call.args.length < MAX_ARGUMENTS))
    call.args = ((action === 'delta' ? call.args : '') + text).slice(0, MAX_ARGUMENTS);
  if (ends) call.isOpen = false;
  doing(progress, ends && progress.inTurn ? WAITING_FOR_MODEL : undefined);
}

/** Any sign of work ends a retry. */
function doing(progress: Progress, activity: string | undefined): void {
  progress.activity = activity;
  progress.retryReason = undefined;
}

function describeCall({ tool, args }: Call, targetKeys: string[]): ToolCall {
  const input = asRecord(parseJson(args));
  const target = targetKeys.map((key) => asString(input[key])).find(Boolean);
  return { tool: oneLine(tool), target: target && oneLine(target, 300) };
}

export function recentCalls({ calls }: Progress, targetKeys: string[]): ToolCall[] | undefined {
  return calls?.map((call) => describeCall(call, targetKeys));
}

export function activityOf(progress: Progress, targetKeys: string[]): string | undefined {
  if (progress.retryReason) return oneLine(`retrying: ${progress.retryReason}`);
  const open = progress.calls?.findLast(({ isOpen }) => isOpen);
  if (!open || progress.activity === 'writing' || progress.activity === 'thinking')
    return progress.activity;
  const { tool, target } = describeCall(open, targetKeys);
  return oneLine(target ? `in ${tool}: ${target}` : `in ${tool}`);
}
