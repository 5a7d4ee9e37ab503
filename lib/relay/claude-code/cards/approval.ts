import * as v from 'valibot';
import { approvalCard } from '@/lib/cards/approval-card';
import { ALLOW, DENY } from '@/lib/cards/choices';
import { otherFields } from '@/lib/cards/details';
import { excerptEdit, type Reading } from '@/lib/cards/tool-call';
import type { Card } from '../../core/card';
import { absolutePath, type LocalWorkspace } from '../../core/disk';
import type { HookInput } from '../hook-message';
import { allowing, alwaysOptions, refusing } from './decisions';
import { CELL_EDIT, cellEdit, editAction, writeAction } from './file-changes';

type Place = { cwd: string; disk: LocalWorkspace['disk'] };

const flag = v.optional(v.boolean(), false);

/** A tool whose input has this shape. Fields beyond it are shown as they are. */
function tool<Entries extends v.ObjectEntries>(
  entries: Entries,
  read: (
    input: v.InferOutput<v.ObjectSchema<Entries, undefined>>,
    place: Place,
  ) => Reading | undefined,
): { entries: Entries; read(input: unknown, place: Place): Reading | undefined } {
  function readInput(input: unknown, place: Place): Reading | undefined {
    const parsed = v.safeParse(v.object(entries), input);
    const reading = parsed.success ? read(parsed.output, place) : undefined;
    const details = [...(reading?.details ?? []), ...otherFields(input, Object.keys(entries))];
    return reading && { ...reading, details };
  }
  return { entries, read: readInput };
}

export const TOOLS = {
  Bash: tool(
    { command: v.string(), description: v.optional(v.string()), dangerouslyDisableSandbox: flag },
    ({ command, description, dangerouslyDisableSandbox }, { cwd }) => ({
      actions: [{ type: 'run', command, folder: cwd }],
      reason: description,
      flags: { unsandboxed: dangerouslyDisableSandbox },
    }),
  ),
  Edit: tool(
    { file_path: v.string(), old_string: v.string(), new_string: v.string(), replace_all: flag },
    (edit, { cwd, disk }) => {
      const path = absolutePath(cwd, edit.file_path);
      const action = editAction(path, edit, disk);
      if (action) return { actions: [action] };
      return excerptEdit(path, edit.old_string, edit.new_string, edit.replace_all);
    },
  ),
  Write: tool({ file_path: v.string(), content: v.string() }, (input, { cwd, disk }) => ({
    actions: [writeAction(absolutePath(cwd, input.file_path), input.content, disk)],
  })),
  NotebookEdit: tool(CELL_EDIT, (edit, { cwd, disk }) =>
    cellEdit(absolutePath(cwd, edit.notebook_path), edit, disk),
  ),
  Read: tool({ file_path: v.string() }, ({ file_path }, { cwd }) => ({
    actions: [{ type: 'read', path: absolutePath(cwd, file_path) }],
  })),
  WebFetch: tool({ url: v.string() }, ({ url }) => ({ actions: [{ type: 'fetch', url }] })),
};
const BY_NAME = new Map(Object.entries({ ...TOOLS, PowerShell: TOOLS.Bash, Monitor: TOOLS.Bash }));

export function toolCard(hook: HookInput, workspace: LocalWorkspace): Card<object> {
  v.assert(v.object({ tool_name: v.string(), tool_input: v.object({}) }), hook);
  const { tool_name: fullName, tool_input: input, cwd } = hook;
  const [, server, name = fullName] = /^mcp__(.+?)__(.+)$/.exec(fullName) ?? [];
  const reading = BY_NAME.get(fullName)?.read(input, { cwd, disk: workspace.disk });
  const actions = reading?.actions ?? [{ type: 'tool', name, server, input }];
  const options = [allowing(ALLOW), refusing(DENY, 'The user denied this.')];
  return {
    ...approvalCard(actions, workspace, reading),
    options: [...options, ...alwaysOptions(hook.permission_suggestions)],
  };
}
