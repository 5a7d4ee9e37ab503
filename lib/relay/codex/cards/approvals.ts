import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { type JsonRecord, stringify } from '@/lib/model/json';
import { count } from '@/lib/model/text';
import { ALLOW, type Card, code, command, otherFields, prose } from '../../core/card';
import { outsideWarnings } from '../../core/workspace';
import { ChangesSchema, fileChanges } from '../items';
import { allowForSession, decisionOptions, deny, option, type Reply } from './decisions';

export interface CardContext {
  /** The item that the request is about. */
  item?: JsonRecord;
  folder: string;
  /** Whether a note can be sent into the thread. */
  takesInput: boolean;
}

/** Fields that only tie a request to its place. */
export const PLACE = ['threadId', 'turnId', 'itemId', 'approvalId', 'startedAtMs'];

const text = v.nullish(v.string());

const CommandSchema = v.object({
  kind: v.nullish(v.string(), 'command'),
  command: text,
  cwd: text,
  reason: text,
  availableDecisions: v.nullish(v.array(v.unknown()), ['accept']),
  networkApprovalContext: v.nullish(v.object({ host: v.string(), protocol: v.string() })),
  // These repeat the command and the decisions.
  commandActions: v.optional(v.unknown()),
  proposedExecpolicyAmendment: v.optional(v.unknown()),
  proposedNetworkPolicyAmendments: v.optional(v.unknown()),
});

export function commandCard(params: JsonRecord, { folder, takesInput }: CardContext): Card<Reply> {
  const {
    kind,
    cwd,
    reason,
    networkApprovalContext: network,
    ...request
  } = v.parse(CommandSchema, params);
  if (!request.command && !network) throw new Error('The request names no command.');
  const shown = [...PLACE, ...Object.keys(CommandSchema.entries)];
  const title = kind === 'writeStdin' ? 'Type into a running command' : 'Run a command';
  return {
    kind: 'approval',
    title: network ? 'Reach the network' : title,
    details: [
      ...(network ? [code('Host', `${network.host} (${network.protocol})`)] : []),
      ...(request.command ? [command(request.command)] : []),
      ...prose('Reason', reason),
      ...(cwd && cwd !== folder ? [code('Folder', cwd)] : []),
      ...(kind === 'command' ? [] : [code('kind', kind)]),
      ...otherFields(params, shown),
    ],
    warnings: params.additionalPermissions ? ['It also asks for further permissions.'] : [],
    options: decisionOptions(takesInput, request.availableDecisions),
  };
}

export function fileChangeCard(params: JsonRecord, context: CardContext): Card<Reply> {
  const { reason, grantRoot } = v.parse(v.object({ reason: text, grantRoot: text }), params);
  // The request has no diff. Without the item's, this throws, and the terminal has to answer.
  const changes = fileChanges(v.parse(ChangesSchema, context.item?.changes));
  const paths = changes.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : [path]));
  const replaced = changes
    .map((change) =>
      change.type === 'change' && change.before === null ? change.path : change.movedTo,
    )
    .filter((path) => path !== undefined && existsSync(path));
  return {
    kind: 'approval',
    title: changes.length === 1 ? 'Change a file' : `Change ${count(changes.length, 'file')}`,
    details: [
      ...changes,
      ...prose('Reason', reason),
      ...otherFields(params, [...PLACE, 'reason', 'grantRoot']),
    ],
    warnings: [
      ...replaced.map((path) => `${path} exists, and will be replaced.`),
      ...outsideWarnings(context.folder, paths),
      ...(grantRoot
        ? [`It also asks to write under ${grantRoot} for the rest of the session.`]
        : []),
    ],
    options: decisionOptions(context.takesInput, ['accept']),
  };
}

export function permissionsCard(params: JsonRecord, { takesInput }: CardContext): Card<Reply> {
  const { permissions, reason } = v.parse(
    v.object({ permissions: v.looseObject({}), reason: text }),
    params,
  );
  return {
    kind: 'approval',
    title: 'Widen the sandbox',
    details: [
      code('Permissions', stringify(permissions)),
      ...prose('Reason', reason),
      ...otherFields(params, [...PLACE, 'permissions', 'reason']),
    ],
    warnings: ['A yes holds for every command until this turn ends.'],
    options: [
      option(ALLOW, { permissions, scope: 'turn' }),
      deny(takesInput, { permissions: {}, scope: 'turn' }),
      allowForSession('Grants these until this session ends.', { permissions, scope: 'session' }),
    ],
  };
}
