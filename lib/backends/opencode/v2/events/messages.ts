import type { Step } from '@/lib/model/decoder';
import { asString, stringify } from '@/lib/model/json';
import { fieldsOf } from '../../fields';
import type { Data } from '../published';
import type { Describers, Meaning } from './envelope';

type Family = 'text' | 'reasoning';
type Piece = Data<`session.${Family}.${'started' | 'delta' | 'ended'}`>;

/** The three events that stream a piece of text, or of reasoning. */
function streamed(family: Family, noun: string): Describers {
  const kind = family === 'text' ? 'message' : 'reasoning';
  const describer = (action: Step['action'], fallback: string): ((data: Piece) => Meaning) => {
    return (data) => {
      const id = `${stringify(data.assistantMessageID)} ${stringify(data.ordinal)}`;
      const text = asString(data.delta ?? data.text);
      const steps: Step[] = [{ kind, id, action, label: 'assistant', text }];
      return { family, summary: text?.trim() || fallback, steps };
    };
  };
  return {
    [`session.${family}.started`]: describer('start', `${noun} began`),
    [`session.${family}.delta`]: describer('delta', 'White space'),
    [`session.${family}.ended`]: describer('end', `${noun} ended`),
  };
}

export const MESSAGE_EVENTS: Describers = {
  ...streamed('text', 'A message'),
  ...streamed('reasoning', 'Reasoning'),
  'session.inbox.enqueued'({ inboxID, item }) {
    const { type, payload } = fieldsOf(item);
    const text = asString(fieldsOf(payload).text);
    if (type !== 'user') return { family: 'state', summary: `Queued: ${text ?? stringify(type)}` };
    return {
      family: 'text',
      summary: `User: ${text ?? ''}`,
      steps: [{ kind: 'message', id: asString(inboxID), action: 'whole', label: 'user', text }],
    };
  },
};
