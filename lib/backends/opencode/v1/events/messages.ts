import type { Step } from '@/lib/model/decoder';
import { asNumber, asString, stringify } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { changesIn } from '../../cards/changes';
import { type Fields, fieldsOf } from '../../fields';
import { contextOf } from '../../tokens';
import type { Sdk } from '../published';
import { callKey, callLine, callOf, usageOf } from './calls';
import type { Meaning } from './envelope';
import { OVERFLOW, replyEnd } from './sessions';

const OTHER_PARTS = new Map([
  ['step-start', 'The model began a step'],
  ['subtask', 'A task was handed to a sub-agent'],
  ['file', 'A file was attached'],
  ['snapshot', 'A snapshot of the files was taken'],
  ['patch', 'Changed files were recorded'],
  ['agent', 'An agent was mentioned'],
  ['retry', 'The model call is being retried'],
  ['compaction', 'The conversation is being compacted'],
]);

function describeTool(part: Fields<Sdk.Part>): Meaning {
  const state = fieldsOf(part.state);
  const metadata = fieldsOf(state.metadata);
  const call = callOf(part);
  const failed = state.status === 'error';
  const path = asString(call.input?.filePath);
  const changes = state.status === 'completed' ? changesIn(metadata, path ? [path] : []) : [];
  const step: Step = {
    kind: 'tool',
    id: callKey(part.messageID, part.callID),
    action: call.outcome ? 'end' : 'update',
    label: call.tool,
    text: call.input && stringify(call.input),
    output: asString(state.output ?? state.error ?? metadata.output),
    childSessionId: call.tool === 'task' ? asString(metadata.sessionId) : undefined,
    exitCode: asNumber(metadata.exit),
    failed: failed || undefined,
  };
  const verb = failed ? 'Failed' : call.outcome ? 'Finished' : call.input ? 'Running' : 'Preparing';
  return {
    family: 'tool',
    summary: `${verb} ${callLine(call)}`,
    steps: [step],
    changes: changes.length > 0 ? changes : undefined,
  };
}

export function describePart(part: Fields<Sdk.Part>): Meaning {
  if (part.type === 'tool') return describeTool(part);
  if (part.type === 'step-finish') {
    return { family: 'run', summary: 'The model finished a step', usage: usageOf(part) };
  }
  if (part.type !== 'text' && part.type !== 'reasoning') {
    return { family: 'run', summary: OTHER_PARTS.get(stringify(part.type)) ?? 'A message changed' };
  }
  const text = asString(part.text) ?? '';
  if (part.synthetic) return { family: 'text', summary: `Added by the program: ${text}` };
  const label = part.type === 'reasoning' ? 'reasoning' : part.time ? 'assistant' : 'user';
  const action = !part.time ? 'whole' : fieldsOf(part.time).end ? 'end' : 'update';
  return {
    family: part.type,
    summary: oneLine(text) || `The agent began ${part.type === 'text' ? 'writing' : 'reasoning'}`,
    // Reasoning is a message too, because its deltas cannot be told from those of text.
    steps: [{ kind: 'message', id: asString(part.id), action, label, text }],
  };
}

export function describeMessage(info: Fields<Sdk.Message>): Meaning {
  const id = asString(info.id);
  const { created, completed } = fieldsOf(info.time);
  if (info.role === 'user') {
    // It is sent again with a summary of what the turn changed, even after the turn.
    const steps: Step[] = info.summary ? [] : [{ kind: 'turn', id, action: 'start' }];
    return { family: 'run', summary: 'The user sent a message', steps };
  }
  const end = replyEnd(info);
  // Any other error has an event of its own, and this one may come after the next turn began.
  const isOnlySign = end && (!info.error || fieldsOf(info.error).name === OVERFLOW);
  const step: Step = {
    kind: 'model',
    id,
    action: completed ? 'end' : 'update',
    label: asString(info.modelID),
    failed: end?.failed,
  };
  return {
    family: 'run',
    summary: completed ? 'The reply is complete' : 'A reply is under way',
    time: asNumber(completed ?? (info.finish || info.error ? undefined : created)),
    session: { model: step.label, context: info.summary ? undefined : contextOf(info.tokens) },
    steps: isOnlySign ? [step, end] : [step],
  };
}
