import * as v from 'valibot';
import { otherFields } from '@/lib/cards/details';
import type { AgentRequest } from '@/lib/model/request';
import { fileChanges } from '../../cards/changes';
import { permissionContent } from '../../cards/permission';
import { fieldsOf, type SchemaOf } from '../../fields';
import type { PermissionFields, Sdk } from '../published';
import { type Call, sourceOf, type Wire } from '../wire';

const PermissionSchema = v.object({
  id: v.string(),
  sessionID: v.string(),
  action: v.string(),
  resources: v.array(v.string()),
  save: v.nullish(v.array(v.string()), []),
} satisfies SchemaOf<Sdk.PermissionRequest>);
const KNOWN_FIELDS = [...Object.keys(PermissionSchema.entries), 'metadata', 'source'];

/** Only an edit that comes with its diff says by itself all that it would do. */
export function needsCall({ action, metadata }: PermissionFields): boolean {
  return action !== 'edit' || fileChanges(fieldsOf(metadata).files).length === 0;
}

/** The card, without its choices. It is partial for as long as it needs a call that it lacks. */
export function permissionCard(
  raw: PermissionFields,
  directory: string,
  known?: Call,
): AgentRequest {
  const { id, sessionID, action, resources, save } = v.parse(PermissionSchema, raw);
  const [metadata, source] = [fieldsOf(raw.metadata), sourceOf(raw)];
  const [changes, call] = needsCall(raw) ? [[], known] : [fileChanges(metadata.files, directory)];
  const permission = { name: action, subjects: resources, metadata, changes, directory, call };
  return {
    ...permissionContent(permission, otherFields(raw, KNOWN_FIELDS)),
    id,
    sessionId: sessionID,
    stepId: source?.messageId,
    partial: (source && !call && changes.length === 0) || undefined,
    choices: [],
    wire: { version: 2, directory, source, rule: { action, resources, save } } satisfies Wire,
  };
}
