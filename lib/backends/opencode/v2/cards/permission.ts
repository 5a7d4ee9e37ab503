import * as v from 'valibot';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Detail, FileChange } from '@/lib/model/request';
import { code, otherFields, secretWarnings } from '../../cards/details';
import { type Call, sourceOf, type Wire } from '../wire';
import { fileChanges } from './file-changes';

const PermissionSchema = v.object({
  id: v.string(),
  sessionID: v.string(),
  action: v.string(),
  resources: v.array(v.string()),
  save: v.nullish(v.array(v.string()), []),
});
const KNOWN_FIELDS = [...Object.keys(PermissionSchema.entries), 'metadata', 'source'];

/** By action: the card's title, and what its resources are. */
const WORDING = new Map<string, [title: string, label: string]>([
  ['shell', ['Run a command', 'Command']],
  ['edit', ['Change files', 'Path']],
  ['read', ['Read a file', 'File']],
  ['glob', ['Find files', 'Pattern']],
  ['grep', ['Search in files', 'Pattern']],
  ['webfetch', ['Fetch a web page', 'Address']],
  ['websearch', ['Search the web', 'Query']],
  ['skill', ['Load a skill', 'Skill']],
  ['subagent', ['Start a sub-agent', 'Agent']],
  ['question', ['Ask you a question', 'Subject']],
  ['external_directory', ['Reach outside the project', 'Outside folder']],
]);

/** By tool: what it would do in a folder outside the project. */
const OUTSIDE = new Map<unknown, string>([
  ['read', 'Read'],
  ['glob', 'Find files'],
  ['grep', 'Search'],
  ['write', 'Write a file'],
  ['edit', 'Change a file'],
  ['patch', 'Change files'],
  ['shell', 'Run a command'],
]);

type Body = Pick<AgentRequest, 'title' | 'details' | 'warnings' | 'partial'>;
type Permission = v.InferOutput<typeof PermissionSchema> & { metadata: JsonRecord };

export function titleOf(action: string): string {
  return WORDING.get(action)?.[0] ?? `Use ${action}`;
}

function command(text: string): Detail {
  return { type: 'code', label: 'Command', text, isCommand: true };
}

function describeChanges({ resources, metadata }: Permission, changes: FileChange[]): Body {
  const named = changes.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : [path]));
  // Only the patch tool sends `diff`. It does not look at what it would overwrite.
  const targets = changes.flatMap(({ path, action, movedTo }) =>
    metadata.diff && action === 'create' ? [path] : (movedTo ?? []),
  );
  const text = `Any file that is there already is replaced: ${targets.join(', ')}`;
  const isWhole = changes.length === asArray(metadata.files).length;
  return {
    title: changes.length > 1 ? 'Change files' : 'Change a file',
    details: [
      ...changes,
      ...(targets.length > 0 ? [{ type: 'prose', label: 'Overwrites', text } as const] : []),
      ...otherFields(metadata, isWhole ? ['files', 'diff', 'filepath'] : []),
    ],
    warnings: secretWarnings([...new Set([...resources, ...named])]),
  };
}

/** The arguments of the call and what the request adds to them, but for those that are shown. */
function describeArguments({ metadata }: Permission, shown: unknown[], call?: Call): Detail[] {
  // The model reaches MCP tools from a script, and their arguments are in `metadata.input`.
  const isScript = call?.name === 'execute';
  const input = call?.input ?? {};
  const repeats = (fields: JsonRecord): string[] =>
    Object.keys(fields).filter((key) => shown.includes(fields[key]));
  const sameAsInput = Object.keys(metadata).filter((key) => metadata[key] === input[key]);
  return [
    ...otherFields(input, isScript ? ['code'] : repeats(input)),
    ...otherFields(metadata, [...repeats(metadata), ...sameAsInput]),
    ...code('The script that asks', isScript ? input.code : undefined),
  ];
}

function warningsFor({ action, resources, metadata }: Permission, call?: Call): string[] {
  const isOnFiles = action === 'read' || action === 'edit';
  return [
    action === 'external_directory' && 'This is outside the project.',
    action === 'edit' && 'OpenCode does not say what this would change there.',
    action === 'shell' &&
      call?.name !== 'shell' &&
      'OpenCode gave only the parts of this command that it checks.',
    Boolean(metadata.unattended) && 'This would run on a schedule, with nobody watching.',
    ...secretWarnings(isOnFiles ? resources : [asString(call?.input.path) ?? '']),
  ].filter((warning) => warning !== false);
}

function describeCall(permission: Permission, call?: Call): Body {
  const { action, resources } = permission;
  const subject = resources.join('\n');
  // A shell request holds only parts of its command: `cd .. && rm x` has just `rm x`.
  const line = call?.name === 'shell' ? asString(call.input.command) : undefined;
  const rest = describeArguments(permission, [line ?? subject], call);
  const warnings = warningsFor(permission, call);
  if (action === 'shell') {
    return { title: titleOf(action), details: [command(line ?? subject), ...rest], warnings };
  }
  const named = subject === '*' ? [] : code(WORDING.get(action)?.[1] ?? 'Subject', subject);
  const deed = action === 'external_directory' && OUTSIDE.get(call?.name);
  const run = line === undefined ? [] : [command(line)];
  return deed
    ? { title: `${deed} outside the project`, details: [...run, ...rest, ...named], warnings }
    : { title: titleOf(action), details: [...named, ...run, ...rest], warnings };
}

/** Only an edit that comes with its diff says by itself all that it would do. */
export function needsCall({ action, metadata }: JsonRecord): boolean {
  return action !== 'edit' || fileChanges(asRecord(metadata).files).length === 0;
}

/** The card, without its choices. It is partial for as long as it needs a call that it lacks. */
export function permissionCard(raw: JsonRecord, directory: string, call?: Call): AgentRequest {
  const permission = { ...v.parse(PermissionSchema, raw), metadata: asRecord(raw.metadata) };
  const { id, sessionID, action, resources, save, metadata } = permission;
  const source = sourceOf(raw);
  const body = needsCall(raw)
    ? { ...describeCall(permission, call), partial: source && !call ? true : undefined }
    : describeChanges(permission, fileChanges(metadata.files, directory));
  return {
    ...body,
    kind: 'approval',
    id,
    sessionId: sessionID,
    stepId: source?.messageId,
    details: [...body.details, ...otherFields(raw, KNOWN_FIELDS)],
    choices: [],
    wire: { version: 2, directory, source, rule: { action, resources, save } } satisfies Wire,
  };
}
