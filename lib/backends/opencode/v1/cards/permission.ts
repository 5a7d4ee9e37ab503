import { asString, type JsonRecord } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { code, secretWarnings } from '../../cards/details';

export interface Permission {
  name: string;
  patterns: string[];
  metadata: JsonRecord;
  /** The arguments of the call that asks, where we have them. */
  input?: JsonRecord;
}

interface Wording {
  title: string;
  details: Detail[];
  warnings?: string[];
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

function unlessEmpty(fields: JsonRecord | undefined): JsonRecord | undefined {
  return fields && Object.keys(fields).length > 0 ? fields : undefined;
}

function edit({ patterns, metadata, input = {} }: Permission): Wording {
  const path = patterns.join(', ');
  const title = patterns.length > 1 ? 'Change files' : 'Change a file';
  const { oldString: before, newString: after } = input;
  if (typeof metadata.diff === 'string') {
    return { title, details: [{ type: 'patch', path, patch: metadata.diff }] };
  }
  // The second API sends no diff.
  if (typeof before === 'string' && typeof after === 'string') {
    const reach: Detail[] = input.replaceAll
      ? [{ type: 'prose', label: 'Where', text: 'Everywhere that this text occurs in the file.' }]
      : [];
    return { title, details: [{ type: 'change', path, before, after }, ...reach] };
  }
  const content =
    input.content === undefined
      ? code('Change', input.patchText ?? unlessEmpty(input))
      : code('Its whole new content', input.content);
  return { title, details: [...code('File', path), ...content], needsInput: true };
}

export function describePermission(permission: Permission): Wording {
  const { name, patterns, metadata, input } = permission;
  const subject = patterns.join('\n');
  const warnings = secretWarnings(patterns);
  if (name === 'bash') {
    const command = code('Command', asString(metadata.command ?? input?.command) ?? subject);
    return { title: 'Run a command', details: [...command, ...code('Folder', input?.workdir)] };
  }
  if (name === 'edit') return { ...edit(permission), warnings };
  if (name === 'external_directory') {
    return {
      title: 'Reach outside the project',
      details: [
        ...code('Folder', subject),
        ...code('File', metadata.filepath),
        ...code('Command', metadata.command),
      ],
      warnings: ['This is outside the project.'],
    };
  }
  const lookup = LOOKUPS.get(name);
  if (lookup) {
    const details = [...code(lookup.label, subject), ...code('Folder', metadata.path)];
    return { title: lookup.title, details, warnings: name === 'read' ? warnings : [] };
  }
  const details = [
    ...code(name === 'task' ? 'Agent' : 'Tool', subject === '*' || !subject ? name : subject),
    ...code('Input', unlessEmpty(input) ?? unlessEmpty(metadata)),
  ];
  if (name === 'doom_loop') return { title: 'Repeat the same call again', details };
  return {
    title: name === 'task' ? 'Start a sub-agent' : `Use ${name}`,
    details,
    needsInput: true,
  };
}
