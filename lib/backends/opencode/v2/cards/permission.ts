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

const PARTS_ONLY =
  'OpenCode gave only the parts of this command that it checks, not the whole line.';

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

/** A shell request holds only parts of its command: `cd .. && rm x` has just `rm x`. */
function describeSubject({ action, resources }: Permission, call?: Call): Detail[] {
  const subject = resources.join('\n');
  const line = call?.name === 'shell' ? asString(call.input.command) : undefined;
  if (action === 'shell') return [command(line ?? subject)];
  const label = WORDING.get(action)?.[1] ?? 'Subject';
  return [...(subject === '*' ? [] : code(label, subject)), ...(line ? [command(line)] : [])];
}

function describeCall(permission: Permission, call?: Call): Body {
  const { action, resources, metadata } = permission;
  const subject = describeSubject(permission, call);
  // An MCP tool's arguments are under `input`, and `execute` is the script that calls it.
  const { code: script, ...input } = call?.input ?? {};
  const fields = call?.name === 'execute' ? input : (call?.input ?? {});
  const shown = subject.map((detail) => ('text' in detail ? detail.text : ''));
  const repeats = (record: JsonRecord): string[] =>
    Object.keys(record).filter((key) => shown.some((text) => text === record[key]));
  const sameAsInput = Object.keys(metadata).filter((key) => metadata[key] === fields[key]);
  const outside = action === 'external_directory';
  const paths = ['read', 'edit'].includes(action) ? resources : [asString(fields.path) ?? ''];
  return {
    title:
      outside && OUTSIDE.has(call?.name)
        ? `${OUTSIDE.get(call?.name)} outside the project`
        : titleOf(action),
    details: [
      ...subject,
      ...otherFields(fields, repeats(fields)),
      ...otherFields(metadata, [...repeats(metadata), ...sameAsInput]),
      ...code('The script that asks', call?.name === 'execute' ? script : undefined),
    ],
    warnings: [
      ...(outside ? ['This is outside the project.'] : []),
      ...(action === 'shell' && call?.name !== 'shell' ? [PARTS_ONLY] : []),
      ...(action === 'edit' ? ['OpenCode does not say what this would change there.'] : []),
      ...secretWarnings(paths),
      ...(metadata.unattended ? ['This would run on a schedule, with nobody watching.'] : []),
    ],
  };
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
