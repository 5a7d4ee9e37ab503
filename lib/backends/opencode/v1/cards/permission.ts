import { asArray, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { code, otherFields, secretWarnings } from '../../cards/details';
import type { Call } from '../events/calls';
import { changesIn } from './changes';

export interface Permission {
  name: string;
  patterns: string[];
  metadata: JsonRecord;
  /** The call that asks, where we have it. */
  call?: Call;
}

interface Wording {
  title: string;
  details: Detail[];
  warnings?: string[];
  /** The keys of the metadata and of the call's input that the details account for. */
  shown: string[];
  /** The request alone does not say all that the call would do. */
  needsInput?: boolean;
}

const LOOKUPS = new Map([
  ['read', { title: 'Read a file', label: 'File' }],
  ['list', { title: 'List a folder', label: 'Folder' }],
  ['glob', { title: 'Find files', label: 'Pattern' }],
  ['grep', { title: 'Search in files', label: 'Pattern' }],
  ['webfetch', { title: 'Fetch a web page', label: 'Address' }],
  ['websearch', { title: 'Search the web', label: 'Query' }],
  ['skill', { title: 'Load a skill', label: 'Skill' }],
]);
/** By tool. The request is the same for all of them, and may be the only one that a write raises. */
const OUTSIDE = new Map([
  ['read', 'Read a file'],
  ['write', 'Write a file'],
  ['edit', 'Change a file'],
  ['apply_patch', 'Change files'],
  ['bash', 'Run a command'],
  ['glob', 'Find files'],
  ['grep', 'Search in files'],
]);
const COMMAND_KEYS = ['command', 'commands', 'workdir', 'description', 'timeout', 'skill', 'name'];
const EDIT_KEYS = [
  'filePath',
  'path',
  'oldString',
  'newString',
  'replaceAll',
  'content',
  'patchText',
];
/** Kilo's. They decide the choices, the warnings and how an answer is sent. */
const FLAGS = ['skillShell', 'sandboxEscalation', 'disableAlways', 'configProtected', 'rules'];
const PATCHED_FILE = /^\*\*\* (?:\w+ File|Move to):(.*)$/gm;

function commands({ metadata, call }: Permission, fallback: string[]): Detail[] {
  const { command, workdir } = call?.input ?? {};
  const lines = [metadata.command ?? command ?? [], asArray(metadata.commands)].flat();
  return [
    ...(lines.length > 0 ? lines : fallback).map(
      (line): Detail => ({
        type: 'code',
        label: 'Command',
        text: stringify(line),
        isCommand: true,
      }),
    ),
    ...code('Folder', workdir),
    ...code('From the skill', metadata.skill),
  ];
}

/** An edit as its call's input describes it, for requests that hold no diff. */
function editInInput(path: string, { call }: Permission): Pick<Wording, 'details' | 'warnings'> {
  const { oldString: before, newString: after, replaceAll, content, patchText } = call?.input ?? {};
  const patched = [...(asString(patchText) ?? '').matchAll(PATCHED_FILE)].map(([, name = '']) =>
    name.trim(),
  );
  const details: Detail[] =
    typeof before === 'string' && typeof after === 'string'
      ? [{ type: 'change', path, before, after }]
      : code('File', path || undefined);
  if (replaceAll)
    details.push({
      type: 'prose',
      label: 'Where',
      text: 'Everywhere that this text occurs in the file.',
    });
  return {
    details: [...details, ...code('Its whole new content', content), ...code('Patch', patchText)],
    warnings: secretWarnings(patched.length > 0 ? patched : path.split(', ')),
  };
}

function edit(permission: Permission): Wording {
  const { patterns, metadata } = permission;
  const title = patterns.length > 1 ? 'Change files' : 'Change a file';
  const changes = changesIn(metadata, patterns);
  if (changes.length === 0) {
    return {
      title,
      ...editInInput(patterns.join(', '), permission),
      shown: EDIT_KEYS,
      needsInput: true,
    };
  }
  // A patch does not look whether the name that it adds or moves to is taken.
  const targets = changes.flatMap(
    ({ path, action, movedTo }) => movedTo ?? (action === 'create' ? path : []),
  );
  const text = `Any file that is already at ${targets.join(' or ')}.`;
  return {
    title,
    details:
      targets.length > 0 ? [...changes, { type: 'prose', label: 'Replaces', text }] : changes,
    warnings: secretWarnings([...new Set([...patterns, ...targets])]),
    shown: ['filepath', 'diff', 'files', 'filediff'],
  };
}

function outside(permission: Permission): Wording {
  const { patterns, metadata, call } = permission;
  const path = asString(metadata.filepath ?? call?.input?.filePath ?? call?.input?.path) ?? '';
  const { details, warnings = [] } = editInInput(path, permission);
  const action = call ? (OUTSIDE.get(call.tool) ?? `Use ${call.tool}`) : 'Reach';
  return {
    title: `${action} outside the project`,
    details: [
      ...commands(permission, []),
      ...details,
      ...code('Outside folder', patterns.join('\n')),
    ],
    warnings: ['This is outside the project.', ...warnings],
    shown: [...COMMAND_KEYS, ...EDIT_KEYS, 'filepath', 'parentDir', 'directories', 'patterns'],
    needsInput: true,
  };
}

function wordingOf(permission: Permission): Wording {
  const { name, patterns, metadata } = permission;
  const subject = patterns.join('\n');
  if (name === 'edit') return edit(permission);
  if (name === 'external_directory') return outside(permission);
  if (name === 'bash' || name === 'sandbox_escalation') {
    return {
      title: 'Run a command',
      details: commands(permission, [subject]),
      shown: COMMAND_KEYS,
      needsInput: true,
    };
  }
  const lookup = LOOKUPS.get(name);
  if (lookup) {
    return {
      title: lookup.title,
      details: [...code(lookup.label, subject), ...code('Folder', metadata.path)],
      warnings: name === 'read' ? secretWarnings(patterns) : [],
      shown: ['pattern', 'path', 'url', 'query'],
    };
  }
  const details = code(
    name === 'task' ? 'Agent' : 'Tool',
    subject === '*' || !subject ? name : subject,
  );
  if (name === 'doom_loop')
    return { title: 'Repeat the same call again', details, shown: ['tool'] };
  return name === 'task'
    ? { title: 'Start a sub-agent', details, shown: ['subagent_type'], needsInput: true }
    : { title: `Use ${name}`, details, shown: [], needsInput: true };
}

export function describePermission(permission: Permission): Omit<Required<Wording>, 'shown'> {
  const { metadata, call } = permission;
  const { title, details, warnings = [], shown, needsInput = false } = wordingOf(permission);
  const input = needsInput ? (call?.input ?? {}) : {};
  const rest = Object.entries(metadata).filter(
    ([key, value]) => !FLAGS.includes(key) && value !== input[key],
  );
  return {
    title,
    details: [
      ...details,
      ...otherFields(input, shown),
      ...otherFields(Object.fromEntries(rest), shown),
    ],
    warnings: [
      ...warnings,
      ...(metadata.sandboxEscalation ? ['This runs outside the sandbox.'] : []),
      ...(metadata.configProtected ? ["This reaches the agent's own configuration."] : []),
    ],
    needsInput,
  };
}
