import * as v from 'valibot';
import type { Action } from '@/lib/cards/action';
import { approvalCard } from '@/lib/cards/approval-card';
import { ALLOW, DENY, denial, forSession } from '@/lib/cards/choices';
import { code, otherFields } from '@/lib/cards/details';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { changesIn } from '@/lib/records/copilot/changes';
import { type Card, NOTE, type Option } from '../../core/card';
import { workspaceAt } from '../../core/disk';
import type { Grant, Reply } from '../messages';

const text = v.optional(v.string());
const file = v.optional(v.object({ path: v.string(), content: v.string() }));

const CommonSchema = v.object({
  kind: v.string(),
  intention: text,
  warning: text,
  requestSandboxBypass: v.optional(v.boolean()),
  // A request for an address has the command too, if a command would fetch it.
  fullCommandText: text,
  resolvedWorkingDirectory: text,
  commandSegments: v.optional(v.array(v.object({ workingDirectory: v.nullish(v.string()) })), []),
});
const EditsSchema = v.optional(v.array(v.object({ before: file, after: file })));

/** Fields that tie a request to its place, or repeat what the card shows. */
const REPEATED = [
  ...Object.keys(CommonSchema.entries),
  ...['toolCallId', 'canOfferSessionApproval', 'shellType', 'commands', 'hasWriteFileRedirection'],
  ...['possiblePaths', 'possibleUrls', 'resolvedPath', 'resolvedPaths', 'managedApprovalRequired'],
];

function editsOf({ fileEdits, diff }: JsonRecord): FileChange[] {
  const edits = v.parse(EditsSchema, fileEdits)?.flatMap(({ before, after }): FileChange[] => {
    const path = (before ?? after)?.path;
    const texts = { before: before?.content ?? null, after: after?.content ?? '' };
    const movedTo = after?.path === path ? undefined : after?.path;
    const action = after ? undefined : 'delete';
    return path ? [{ type: 'change', path, ...texts, movedTo, action }] : [];
  });
  return edits ?? changesIn(v.parse(v.string(), diff));
}

/** What a yes would do besides running a command, and the fields that say so. */
function actionsOf(request: JsonRecord, prompt: JsonRecord): [Action[], string[]] {
  const field = (name: string): string => v.parse(v.string(), request[name]);
  switch (request.kind) {
    case 'shell':
      return [[], []];
    case 'write':
      return [editsOf(request), ['fileName', 'diff', 'newFileContents', 'fileEdits']];
    case 'read':
      return [[{ type: 'read', path: field('path') }], ['path']];
    case 'url':
      return [[{ type: 'fetch', url: field('url') }], ['url']];
    case 'mcp': {
      // The request's own `toolName` begins with the server's.
      const name = String(prompt.toolName ?? field('toolName'));
      const action: Action = {
        type: 'tool',
        name,
        server: field('serverName'),
        input: request.args,
      };
      return [[action], ['serverName', 'toolName', 'toolTitle', 'args', 'readOnly']];
    }
    default:
      return [[{ type: 'tool', name: String(request.toolName ?? request.kind), input: {} }], []];
  }
}

const OfferSchema = v.variant('kind', [
  v.object({ kind: v.literal('write'), canOfferSessionApproval: v.literal(true) }),
  v.object({
    kind: v.literal('commands'),
    canOfferSessionApproval: v.literal(true),
    commandIdentifiers: v.pipe(v.array(v.string()), v.nonEmpty()),
  }),
  v.object({ kind: v.literal('mcp'), serverName: v.string(), toolName: v.string() }),
]);

function grantOf(offer: v.InferOutput<typeof OfferSchema>): [covers: string, Grant] {
  if (offer.kind === 'write') return ['every change to a file', { kind: 'write' }];
  if (offer.kind === 'mcp') return [`every use of ${offer.toolName}`, offer];
  const { kind, commandIdentifiers } = offer;
  return [`${commandIdentifiers.join(' and ')} with any arguments`, { kind, commandIdentifiers }];
}

function optionsFor(prompt: JsonRecord): Option<Reply<'permission'>>[] {
  const offer = v.safeParse(OfferSchema, prompt);
  const grants = offer.success && !prompt.managedApprovalRequired ? [grantOf(offer.output)] : [];
  return [
    { ...ALLOW, reply: () => ({ kind: 'approve-once' }) },
    {
      ...DENY,
      note: NOTE,
      // A denial without feedback stops the turn.
      reply: ({ note }) => ({ kind: 'reject', feedback: note?.trim() ? note : 'Do not do this.' }),
    },
    ...grants.map(
      ([covers, approval]): Option<Reply<'permission'>> => ({
        ...forSession(`Allows ${covers}, until this session ends.`),
        reply: () => ({ kind: 'approve-for-session', approval }),
      }),
    ),
    { ...denial('stop', 'Deny and stop', 'Ends the turn.'), reply: () => ({ kind: 'reject' }) },
  ];
}

/** `promptRequest` is what the terminal shows. One command can ask for a path, an address and itself. */
export function permissionCard(data: JsonRecord, folder: string): Card<Reply<'permission'>> {
  const [request, prompt] = [asRecord(data.permissionRequest), asRecord(data.promptRequest)];
  const { kind, fullCommandText: command, ...common } = v.parse(CommonSchema, request);
  const [actions, shown] = actionsOf(request, prompt);
  const runsIn = common.resolvedWorkingDirectory ?? common.commandSegments[0]?.workingDirectory;
  if (command) actions.push({ type: 'run', command, folder: runsIn ?? undefined });
  if (actions.length === 0) throw new Error('The request names nothing to do.');
  const paths = command ? v.parse(v.optional(v.array(v.string())), prompt.paths) : undefined;
  const card = approvalCard(actions, workspaceAt(folder), {
    // For a file, the intention is a fixed phrase such as “Edit file”.
    reason: kind === 'write' || kind === 'read' ? undefined : common.intention,
    details: [
      ...code('Asks to reach', paths?.join('\n')),
      ...otherFields(request, [...REPEATED, ...shown]),
    ],
    flags: {
      outside: paths?.[0],
      unsandboxed: common.requestSandboxBypass,
      widensSandbox: Boolean(request.sandboxPathGrant ?? request.requestSandboxPermissive),
    },
    serverWarnings: common.warning ? [common.warning] : [],
  });
  return { ...card, options: optionsFor(prompt) };
}
