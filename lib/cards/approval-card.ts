import type { Detail } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import type { Action, CardContent, Workspace } from './action';
import { code, command, otherFields, prose, REASON } from './details';
import { languageOf } from './paths';
import { holdsSecrets } from './sensitive-files';
import { actionWarnings, type Flags, flagWarnings, OUTSIDE } from './warnings';

/** What a request says besides its actions. */
export interface Remarks {
  /** The agent's own words on why it asks. */
  reason?: string | null;
  /** Every other field of the request. */
  details?: Detail[];
  /** What the server knows and the actions do not show. */
  flags?: Flags;
  /** The server's own warnings, for which there is no flag. */
  serverWarnings?: string[];
}

/** Tools that most agents have, under these names. */
const TOOL_TITLES = new Map([
  ['list', 'List a folder'],
  ['glob', 'Find files'],
  ['grep', 'Search in files'],
  ['websearch', 'Search the web'],
  ['skill', 'Load a skill'],
  ['doom_loop', 'Repeat the same call again'],
  ...['agent', 'subagent', 'task'].map((name) => [name, 'Start a sub-agent'] as const),
]);

export function titleOf(action: Action): string {
  switch (action.type) {
    case 'run':
      return action.isInput ? 'Type into a running command' : 'Run a command';
    case 'read':
      return 'Read a file';
    case 'write':
      return 'Write a file';
    case 'fetch':
      return 'Fetch a web page';
    case 'tool':
      if (action.server) return `Use ${action.name} of the MCP server ${action.server}`;
      return action.purpose ?? TOOL_TITLES.get(action.name.toLowerCase()) ?? `Use ${action.name}`;
    default:
      if (action.action === 'delete') return 'Delete a file';
      if (action.movedTo) return 'Move a file';
      return action.action ||
        (action.type === 'change' ? action.before === null : /^@@ -0,0 /m.test(action.patch))
        ? 'Create a file'
        : 'Edit a file';
  }
}

function detailsOf(action: Action, { folder, disk }: Workspace): Detail[] {
  switch (action.type) {
    case 'run': {
      const elsewhere = action.folder === folder ? undefined : action.folder;
      return [...command(action.command), ...code('Folder', elsewhere)];
    }
    case 'read':
      return code('File', action.path);
    case 'write':
      return [
        ...code('File', action.path),
        ...code('Its whole new content', action.content, languageOf(action.path)),
      ];
    case 'fetch':
      return code('Address', action.url);
    case 'tool':
      return typeof action.input === 'object'
        ? otherFields(action.input)
        : code('Input', action.input);
    default:
      if (!disk || !holdsSecrets(disk.realPath(action.path))) return [action];
      return [{ ...action, holdsSecrets: true }];
  }
}

/** The card for a request to do these things. The first of them names it. */
export function approvalCard(
  actions: Action[],
  workspace: Workspace,
  { reason, details = [], flags = {}, serverWarnings = [] }: Remarks = {},
): CardContent {
  const [first = { type: 'tool', name: 'a tool' }] = actions;
  const changesMany =
    actions.length > 1 && actions.every((one) => 'path' in one && one.type !== 'read');
  const shown = [
    ...actions.flatMap((action) => detailsOf(action, workspace)),
    ...prose(REASON, reason),
    ...details,
  ];
  const otherRuns = details.flatMap((detail): Action[] =>
    'text' in detail && detail.isCommand ? [{ type: 'run', command: detail.text }] : [],
  );
  const found = [...actions, ...otherRuns].flatMap((action) => actionWarnings(action, workspace));
  // A server names the folder that is outside, where we may have named the file already.
  const outside = !found.some((warning) => warning.endsWith(OUTSIDE)) && flags.outside;
  return {
    kind: 'approval',
    title: changesMany ? `Change ${count(actions.length, 'file')}` : titleOf(first),
    details: shown.length > 0 || first.type !== 'tool' ? shown : code('Tool', first.name),
    warnings: [...new Set([...found, ...flagWarnings({ ...flags, outside }), ...serverWarnings])],
  };
}

/** The card for a request that only its `purpose` describes. */
export function purposeCard(purpose: string, remarks: Remarks): CardContent {
  return approvalCard([{ type: 'tool', name: purpose, purpose }], {}, remarks);
}

/** For a request that waits, in a shape that we do not know. */
export function unknownCard(raw: unknown): CardContent {
  const details = code('As it was sent', raw);
  return purposeCard('A request in an unknown form', { details, flags: { unreadable: true } });
}
