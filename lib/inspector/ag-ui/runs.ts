import type { Step } from '@/lib/model/decoder';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { parseJson } from '@/lib/model/text';
import { conversationSteps, type Meaning, step } from './steps';

/** By convention, a refusal is `resolved` with `approved: false`. */
function resolutionOf({ status, payload }: JsonRecord): Resolution {
  const { approved } = asRecord(payload);
  if (status === 'cancelled') return 'cancelled';
  if (typeof approved !== 'boolean') return 'answered';
  return approved ? 'allowed' : 'denied';
}

export function runStarted({ runId, input }: JsonRecord): Meaning {
  const { resume, messages } = asRecord(input);
  const answers = asArray(resume).map(asRecord);
  const said = answers.map((answer) => RESOLUTION_TEXT[resolutionOf(answer)]).join(', ');
  const steps = [
    ...conversationSteps(messages),
    ...answers.map((answer) =>
      step('request', answer.interruptId, 'end', { resolution: resolutionOf(answer) }),
    ),
    step('turn', runId, 'start'),
  ];
  return ['run', said ? `Run resumed: ${said}` : 'Run started', steps];
}

function asked({ id, message, reason, toolCallId }: JsonRecord, text?: string): Step {
  const label = asString(message) ?? asString(reason) ?? 'Interrupt';
  return step('request', id, 'start', { label, text, callId: asString(toolCallId) });
}

export function runFinished({ runId, outcome }: JsonRecord): Meaning {
  const { type, interrupts } = asRecord(outcome);
  const requests = asArray(interrupts).map((each) => asked(asRecord(each)));
  const isCancelled = type === 'cancelled';
  const end = step('turn', runId, 'end', { ending: isCancelled ? 'stopped' : 'finished' });
  if (requests[0]) return ['request', `Run interrupted: ${requests[0].label}`, [end, ...requests]];
  return ['run', isCancelled ? 'Run cancelled' : 'Run finished', [end]];
}

export function runFailed({ message }: JsonRecord): Meaning {
  const output = stringify(message);
  const end = step('turn', undefined, 'end', { output, ending: 'failed' });
  return ['run', `Run failed: ${output}`, [end]];
}

/** Before interrupts were standard, LangGraph raised them as this custom event. */
export function customInterrupt({ value }: JsonRecord): Meaning {
  const text = stringify(value);
  const request = asked(asRecord(parseJson(text)), text);
  return ['request', `Interrupt: ${text}`, [request]];
}
