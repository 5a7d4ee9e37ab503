import type { Action, CardContent } from '@/lib/cards/action';
import { approvalCard } from '@/lib/cards/approval-card';
import { code, otherFields, prose } from '@/lib/cards/details';
import { type Reading, readToolCall } from '@/lib/cards/tool-call';
import { asArray, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail, FileChange } from '@/lib/model/request';

/** A permission of either version. */
export interface Permission {
  name: string;
  /** What it is asked for: paths, patterns, or the parts of a command. */
  subjects: string[];
  metadata: JsonRecord;
  changes: FileChange[];
  directory: string;
  /** The call that asks, where we have it and the request alone does not say all. */
  call?: { name: string; input: JsonRecord };
}

/** By permission: what its subjects are. */
const SUBJECTS = new Map([
  ...['list', 'edit'].map((name) => [name, 'Path'] as const),
  ...['glob', 'grep'].map((name) => [name, 'Pattern'] as const),
  ...['task', 'subagent'].map((name) => [name, 'Agent'] as const),
  ['websearch', 'Query'],
  ['skill', 'Skill'],
]);
/** By action: the permission that a call asks for when it does just that. */
const PERMISSIONS = new Map<unknown, string>(
  Object.entries({ change: 'edit', write: 'edit', read: 'read', fetch: 'webfetch' }),
);
/** Metadata that decides the warnings, the choices or how Kilo is answered. */
const FLAGS = ['skillShell', 'sandboxEscalation', 'disableAlways', 'configProtected', 'rules'];

/** `repeats` names the metadata that the reading accounts for. */
function read(permission: Permission): Reading & { repeats?: string[] } {
  const { name, subjects, metadata, changes, call } = permission;
  const subject = subjects.join('\n');
  if (changes.length > 0) {
    // Only the patch tool sends `diff` beside `files`. It does not look whether a name is taken.
    const targets = changes.flatMap(
      ({ path, action, movedTo }) => movedTo ?? (metadata.diff && action === 'create' ? path : []),
    );
    const text = targets.length > 0 ? `Any file that is already at ${targets.join(' or ')}.` : '';
    const isWhole = changes.length >= asArray(metadata.files).length;
    const repeats = isWhole ? ['files', 'diff', 'filediff', 'filepath'] : [];
    return { actions: changes, details: prose('Replaces', text), repeats };
  }

  const called = call && readToolCall(call.name, call.input);
  const known = called?.actions[0]?.type === 'tool' ? undefined : called;
  // The model reaches MCP tools from a script, and their arguments are in `metadata.input`.
  const { code: script, ...input } = call?.name === 'execute' ? call.input : {};
  const given = script && typeof metadata.input === 'object' ? metadata.input : undefined;
  const fields = Object.entries(script ? { ...input, ...given } : (call?.input ?? {}));
  const rest = Object.fromEntries(fields.filter(([, value]) => value !== subject));
  const details = code('The script that asks', script, 'js');

  if (name === 'external_directory') {
    const reach: Action = { type: 'tool', name, purpose: 'Reach outside the project' };
    const { actions = [reach], details = [], reason } = called ?? {};
    const repeats = ['parentDir', 'directories', 'patterns', ...(known ? ['filepath'] : [])];
    const flags = { outside: subjects.join(', ') };
    const folder = code('Outside folder', subject);
    return { actions, reason, details: [...details, ...folder], flags, repeats };
  }
  if (['bash', 'shell', 'sandbox_escalation'].includes(name)) {
    // The subjects are only parts of the command: `cd .. && rm x` has just `rm x`.
    const own = known?.actions[0]?.type === 'run' ? known : undefined;
    const lines = [own ? [] : (metadata.command ?? []), asArray(metadata.commands)].flat();
    const isWhole = own || lines.length > 0 || name === 'sandbox_escalation';
    const runs = (own || lines.length > 0 ? lines : [subject]).map(
      (line): Action => ({ type: 'run', command: stringify(line) }),
    );
    return {
      actions: [...(own?.actions ?? []), ...runs],
      reason: own?.reason,
      details: own?.details ?? [...otherFields(rest), ...details],
      flags: { incomplete: !isWhole },
      repeats: own ? ['commands'] : ['command', 'commands'],
    };
  }
  if (known && PERMISSIONS.get(known.actions[0]?.type) === name) return known;
  const named = subject === '*' || !subject ? {} : { [SUBJECTS.get(name) ?? 'Subject']: subject };
  const purpose = name === 'edit' ? 'Change files' : undefined;
  let actions: Action[] = [{ type: 'tool', name, purpose, input: named }];
  if (name === 'read') actions = subjects.map((path) => ({ type: 'read', path }));
  if (name === 'webfetch') actions = subjects.map((url) => ({ type: 'fetch', url }));
  const flags = { incomplete: name === 'edit' };
  if (known) return { ...known, actions: [...actions, ...known.actions], flags };
  const [first] = actions;
  if (first?.type !== 'tool') return { actions, details: [...otherFields(rest), ...details] };
  return {
    actions: [{ ...first, input: { ...named, ...rest } }],
    details,
    flags,
    repeats: given ? ['input'] : [],
  };
}

/** `others` are the details of the request's fields that we do not know. */
export function permissionContent(permission: Permission, others: Detail[]): CardContent {
  const { subjects, metadata, directory, call } = permission;
  const { actions, reason, details = [], flags, repeats = [] } = read(permission);
  const shown = [subjects.join('\n'), ...Object.values(call?.input ?? {})];
  const isRepeat = (key: string): boolean =>
    metadata[key] === call?.input[key] ||
    (asString(metadata[key]) !== undefined && shown.includes(metadata[key]));
  const known = [...FLAGS, ...repeats, ...Object.keys(metadata).filter(isRepeat)];
  const workspace = { folder: directory };
  return approvalCard(actions, workspace, {
    reason,
    details: [...details, ...otherFields(metadata, known), ...others],
    flags: {
      ...flags,
      unsandboxed: Boolean(metadata.sandboxEscalation),
      unattended: Boolean(metadata.unattended),
    },
    serverWarnings: metadata.configProtected ? ["This reaches the agent's own configuration."] : [],
  });
}

/** The title of a permission of which only the name is known. */
export function titleOfPermission(name: string): string {
  return permissionContent({ name, subjects: [''], metadata: {}, changes: [], directory: '' }, [])
    .title;
}
