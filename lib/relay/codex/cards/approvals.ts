import * as v from 'valibot';
import type { Action } from '@/lib/cards/action';
import { approvalCard } from '@/lib/cards/approval-card';
import { ALLOW, forSession } from '@/lib/cards/choices';
import { code, otherFields, prose } from '@/lib/cards/details';
import { parseBash } from '@/lib/cards/shell/bash';
import type { JsonRecord } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { ChangesSchema, fileChanges } from '@/lib/records/codex/items';
import type { Card } from '../../core/card';
import { workspaceAt } from '../../core/disk';
import { decisionOptions, deny, option, type Reply } from './decisions';

export interface CardContext {
  /** The item that the request is about. */
  item?: JsonRecord;
  folder: string;
  /** Whether a note can be sent into the thread. */
  takesInput: boolean;
}

/** Fields that only tie a request to its place. */
const PLACE = ['threadId', 'turnId', 'itemId', 'approvalId', 'startedAtMs'];

/** Codex sends null for a field that does not apply. */
export function otherParams(params: JsonRecord, shown: string[]): Detail[] {
  const unset = Object.keys(params).filter((key) => params[key] === null);
  return otherFields(params, [...PLACE, ...shown, ...unset]);
}

const text = v.nullish(v.string());

export const CommandSchema = v.object({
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

/** Input for a running command comes as `write_stdin --session-id 7 '<input>'`. */
function typedText(command: string): string | undefined {
  const words = parseBash(command).pipelines[0]?.[0]?.words;
  return words?.length === 4 && words[0] === 'write_stdin' ? words[3] : undefined;
}

export function commandCard(params: JsonRecord, context: CardContext): Card<Reply> {
  const { kind, command, cwd, reason, ...request } = v.parse(CommandSchema, params);
  const { host, protocol } = request.networkApprovalContext ?? {};
  const isInput = kind === 'writeStdin';
  const actions: Action[] = [];
  const input = { Host: `${host} (${protocol})` };
  if (host) actions.push({ type: 'tool', name: kind, purpose: 'Reach the network', input });
  if (command) {
    const typed = isInput ? typedText(command) : undefined;
    actions.push({ type: 'run', command: typed ?? command, folder: cwd ?? undefined, isInput });
  }
  if (actions.length === 0) throw new Error('The request names no command.');
  const details = [
    ...code('Typed into', isInput ? context.item?.command : undefined),
    ...code('kind', isInput || kind === 'command' ? undefined : kind),
    ...otherParams(params, Object.keys(CommandSchema.entries)),
  ];
  const flags = { widensSandbox: Boolean(params.additionalPermissions) };
  return {
    ...approvalCard(actions, workspaceAt(context.folder), { reason, details, flags }),
    options: decisionOptions(context.takesInput, request.availableDecisions),
  };
}

export const FileChangeSchema = v.object({ reason: text, grantRoot: text });

export function fileChangeCard(params: JsonRecord, context: CardContext): Card<Reply> {
  const { reason, grantRoot } = v.parse(FileChangeSchema, params);
  // The request has no diff. Without the item's, this throws, and the terminal has to answer.
  const changes = fileChanges(v.parse(ChangesSchema, context.item?.changes));
  const details = [
    ...prose('Also asks', grantRoot && `To write under ${grantRoot} for the rest of the session.`),
    ...otherParams(params, ['reason', 'grantRoot']),
  ];
  const flags = { widensSandbox: Boolean(grantRoot) };
  return {
    ...approvalCard(changes, workspaceAt(context.folder), { reason, details, flags }),
    options: decisionOptions(context.takesInput, ['accept']),
  };
}

export const PermissionsSchema = v.object({ permissions: v.looseObject({}), reason: text });

export function permissionsCard(params: JsonRecord, { takesInput }: CardContext): Card<Reply> {
  const { permissions, reason } = v.parse(PermissionsSchema, params);
  const input = { Permissions: permissions };
  const action: Action = { type: 'tool', name: 'permissions', purpose: 'Widen the sandbox', input };
  const details = otherParams(params, ['permissions', 'reason']);
  const consequence = 'Holds for every command until this turn ends.';
  return {
    ...approvalCard([action], {}, { reason, details, flags: { widensSandbox: true } }),
    options: [
      option({ ...ALLOW, consequence }, { permissions, scope: 'turn' }),
      deny(takesInput, { permissions: {}, scope: 'turn' }),
      option(forSession('Grants these until this session ends.'), {
        permissions,
        scope: 'session',
      }),
    ],
  };
}
