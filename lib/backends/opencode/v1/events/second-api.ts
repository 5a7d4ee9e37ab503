import type { Step } from '@/lib/model/decoder';
import { asNumber, asString, type JsonRecord, stringify } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { claim, fieldsOf, itemsOf } from '../../fields';
import { contextOf } from '../../tokens';
import type { NextEvent } from '../published';
import { callKey, callLine, usageOf } from './calls';
import type { Meaning } from './envelope';
import { describeRetry, turnEnd } from './sessions';

const NOTICES = new Map([
  ['agent.switched', 'The session changed agent'],
  ['model.switched', 'The session changed model'],
  ['moved', 'The session moved to another folder'],
  ['prompt.admitted', 'A message was accepted'],
  ['context.updated', "The agent's context changed"],
  ['synthetic', 'OpenCode added a message of its own'],
  ['compaction.started', 'The conversation is being compacted'],
  ['compaction.delta', 'The summary is being written'],
  ['compaction.ended', 'The conversation was compacted'],
]);
const ACTIONS = { started: 'start', delta: 'delta', ended: 'end' } as const;

function describeTool(
  verb: string,
  event: NextEvent<`${'tool' | 'shell'}.${string}`>,
): Meaning | undefined {
  const id = callKey(event.assistantMessageID, event.callID);
  const tool = (summary: string, step: Omit<Step, 'kind'>, ...more: Step[]): Meaning => ({
    family: 'tool',
    summary,
    steps: [{ kind: 'tool', id, ...step }, ...more],
  });
  const output = itemsOf(event.content)
    .map(({ text }) => asString(text) ?? '')
    .join('\n');
  switch (verb) {
    case 'tool.input.started':
      return tool(`Preparing ${stringify(event.name)}`, {
        action: 'start',
        label: asString(event.name),
      });
    case 'tool.input.delta':
      return tool(oneLine(stringify(event.delta)), {
        action: 'delta',
        text: asString(event.delta),
      });
    case 'tool.input.ended':
      return tool('The arguments are complete', { action: 'update', text: asString(event.text) });
    case 'tool.called': {
      const call = { tool: stringify(event.tool), input: fieldsOf(event.input) };
      return tool(`Running ${callLine(call)}`, {
        action: 'update',
        label: call.tool,
        text: stringify(call.input),
      });
    }
    case 'tool.progress':
      return tool('The tool made progress', { action: 'update', output });
    case 'tool.success':
      return tool('The tool finished', {
        action: 'end',
        output,
        exitCode: asNumber(fieldsOf(event.structured).exit),
      });
    case 'tool.failed': {
      const end = turnEnd(event.error);
      const reason = end.output ?? 'Stopped';
      const turn = end.ending === 'stopped' ? [end] : [];
      return tool(
        `The tool failed: ${reason}`,
        { action: 'end', output: reason, failed: true },
        ...turn,
      );
    }
    case 'shell.started':
      return tool(`The user ran ${stringify(event.command)}`, {
        action: 'start',
        label: 'shell',
        text: asString(event.command),
      });
    case 'shell.ended':
      return tool("The user's command finished", { action: 'end', output: asString(event.output) });
    default:
      return undefined;
  }
}

function describeStep(verb: string, event: NextEvent<`step.${string}`>): Meaning {
  const model = { kind: 'model', id: asString(event.assistantMessageID) } as const;
  if (verb === 'step.started') {
    const label = asString(fieldsOf(event.model).id);
    return {
      family: 'run',
      summary: 'The model began a step',
      session: { state: 'running', model: label },
      steps: [{ ...model, action: 'start', label }],
    };
  }
  const end = verb === 'step.failed' ? turnEnd(event.error ?? {}) : turnEnd();
  // This API has no idle event: a turn ends with its last step.
  const turn = event.finish === 'tool-calls' ? [] : [end];
  return {
    family: 'run',
    summary: end.output ? `The step failed: ${end.output}` : 'The model finished a step',
    steps: [{ ...model, action: 'end', failed: end.failed }, ...turn],
    session: { context: contextOf(event.tokens) },
    usage: usageOf(event),
  };
}

function describeRevert(verb: string, event: NextEvent<`revert.${string}`>): Meaning {
  if (verb === 'revert.committed')
    return { family: 'state', summary: 'An undo was applied', commitsRevert: true };
  const revertedFrom = asString(fieldsOf(event.revert).messageID) ?? null;
  return {
    family: 'state',
    summary: `An undo was ${revertedFrom ? 'prepared' : 'dropped'}`,
    revertedFrom,
  };
}

/** `verb` is what follows `session.next.` in the event's type. */
export function describeSecondApi(verb: string, properties: JsonRecord): Meaning | undefined {
  const event: NextEvent<'retried' | 'prompted' | `${'text' | 'reasoning'}.${string}`> =
    claim(properties);
  const notice = NOTICES.get(verb);
  if (notice) return { family: 'state', summary: notice };
  if (/^step\.(started|ended|failed)$/.test(verb)) return describeStep(verb, claim(properties));
  if (verb.startsWith('revert.')) return describeRevert(verb, claim(properties));
  if (verb === 'retried') return describeRetry(turnEnd(event.error).output);
  if (verb === 'prompted') {
    const [id, text] = [asString(event.messageID), asString(fieldsOf(event.prompt).text) ?? ''];
    const steps: Step[] = [
      { kind: 'turn', id, action: 'start' },
      { kind: 'message', id, action: 'whole', label: 'user', text },
    ];
    return { family: 'text', summary: oneLine(text) || 'The user sent a message', steps };
  }
  const [, family, phase] = /^(text|reasoning)\.(started|delta|ended)$/.exec(verb) ?? [];
  if (family !== 'text' && family !== 'reasoning') return describeTool(verb, claim(properties));
  const text = asString(event.delta ?? event.text);
  const step: Step = {
    kind: family === 'text' ? 'message' : 'reasoning',
    id: callKey(event.assistantMessageID, event.textID ?? event.reasoningID),
    action: ACTIONS[phase as keyof typeof ACTIONS],
    label: 'assistant',
    text,
  };
  return {
    family,
    summary:
      oneLine(text ?? '') || `The agent's ${family} ${phase === 'started' ? 'began' : 'goes on'}`,
    steps: [step],
  };
}
