import type { Step } from '@/lib/model/decoder';
import { asArray, asString, stringify } from '@/lib/model/json';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { fileChanges } from '../../cards/changes';
import { titleOfPermission } from '../../cards/permission';
import { fieldsOf, itemsOf } from '../../fields';
import type { PermissionFields } from '../published';
import { sourceOf } from '../wire';
import type { Describers, Meaning } from './envelope';

function asked(
  request: Pick<PermissionFields, 'id' | 'source' | 'metadata'>,
  label: string,
  text: string,
): Meaning {
  const id = asString(request.id);
  const callId = sourceOf(request)?.callId;
  const steps: Step[] = [{ kind: 'request', id, action: 'start', label, text, callId }];
  return { family: 'request', summary: `${label}: ${text}`, steps };
}

function ended(id: unknown, resolution: Resolution, output?: string): Meaning {
  const steps: Step[] = [{ kind: 'request', id: asString(id), action: 'end', resolution, output }];
  const summary = RESOLUTION_TEXT[resolution] + (output ? `: ${output}` : '');
  return { family: 'request', summary, steps };
}

export const REQUEST_EVENTS: Describers = {
  'permission.asked'(data, directory) {
    const subject = asArray(data.resources).map(stringify).join('\n');
    const changes = fileChanges(fieldsOf(data.metadata).files, directory);
    return { ...asked(data, titleOfPermission(stringify(data.action)), subject), changes };
  },
  'permission.replied'({ requestID, reply }) {
    if (reply === 'reject') return ended(requestID, 'denied');
    return ended(requestID, 'allowed', reply === 'always' ? 'Always, in this project' : undefined);
  },
  'form.created'({ form }) {
    const { title, metadata, fields } = fieldsOf(form);
    const questions = itemsOf(fields).map(({ description }) => stringify(description));
    const text = asString(fieldsOf(metadata).message) ?? questions.join('\n');
    return asked(fieldsOf(form), asString(title) ?? 'A form', text);
  },
  'form.replied': ({ id, answer }) =>
    ended(id, 'answered', Object.values(fieldsOf(answer)).flat().map(stringify).join(', ')),
  // A skip, a refusal and a stop all send this.
  'form.cancelled': ({ id }) => ended(id, 'cancelled'),
};
