import type { Step } from '@/lib/model/decoder';
import { asArray, asString, stringify } from '@/lib/model/json';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { fieldsOf } from '../../fields';
import { type Ask, askOf } from '../cards/ask';
import { cardOf } from '../cards/card';
import { propertiesOf } from '../published';
import type { Envelope, Meaning } from './envelope';

/** Of a `permission.asked` or `question.asked` event, in either API. */
export function askIn({ type, properties, directory = '' }: Envelope, server = ''): Ask {
  return askOf(properties, {
    type: type.startsWith('question') ? 'question' : 'permission',
    apiVersion: type.includes('.v2.') ? 2 : 1,
    directory,
    server,
  });
}

function resolutionIn({ type, properties }: Envelope): Resolution {
  if (type.startsWith('question')) return type.endsWith('.rejected') ? 'skipped' : 'answered';
  return propertiesOf<'permission.replied'>(properties).reply === 'reject' ? 'denied' : 'allowed';
}

function describeReply(event: Envelope): Meaning {
  const { requestID, reply, answers } = propertiesOf<'permission.replied' | 'question.replied'>(
    event.properties,
  );
  const resolution = resolutionIn(event);
  const said = asArray(answers).flat().map(stringify).join(', ');
  const output =
    (reply === 'always' ? 'Always allowed' : RESOLUTION_TEXT[resolution]) + (said && `: ${said}`);
  const step: Step = {
    kind: 'request',
    id: asString(requestID),
    action: 'end',
    resolution,
    output,
  };
  return { family: 'request', summary: output, steps: [step] };
}

export function describeRequest(event: Envelope): Meaning {
  if (!event.type.endsWith('.asked')) return describeReply(event);
  const ask = askIn(event);
  const card = cardOf(ask);
  const changes = card.details.filter((detail) => detail.type === 'patch');
  const text =
    card.kind === 'question'
      ? card.questions.map((question) => question.text).join('\n')
      : (asString(fieldsOf(ask.raw.metadata).command) ?? ask.rule?.patterns.join('\n'));
  return {
    family: 'request',
    summary: text ? `${card.title}: ${text}` : card.title,
    steps: [
      {
        kind: 'request',
        id: ask.id,
        action: 'start',
        label: card.title,
        text,
        callId: ask.call?.key,
      },
    ],
    changes: changes.length > 0 ? changes : undefined,
  };
}
