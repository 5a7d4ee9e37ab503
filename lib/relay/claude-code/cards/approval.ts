import * as v from 'valibot';
import type { Action } from '@/lib/cards/action';
import { approvalCard, type Remarks } from '@/lib/cards/approval-card';
import { ALLOW, DENY } from '@/lib/cards/choices';
import { otherFields } from '@/lib/cards/details';
import { EVERYWHERE } from '@/lib/cards/tool-call';
import type { Card } from '../../core/card';
import { absolutePath, type LocalWorkspace } from '../../core/disk';
import type { HookInput } from '../hook-message';
import { allowing, alwaysOptions, refusing } from './decisions';
import { CELL_EDIT, cellEdit, editAction, writeAction } from './file-changes';

type Place = { cwd: string; disk: LocalWorkspace['disk'] };
type Reading = (Remarks & { action: Action }) | undefined;

const flag = v.optional(v.boolean(), false);

/** A tool whose input has this shape. Fields beyond it are shown as they are. */
function tool<Entries extends v.ObjectEntries>(
  entries: Entries,
  read: (input: v.InferOutput<v.ObjectSchema<Entries, undefined>>, place: Place) => Reading,
): (input: unknown, place: Place) => Reading {
  return (input, place) => {
    const parsed = v.safeParse(v.object(entries), input);
    const reading = parsed.success ? read(parsed.output, place) : undefined;
    const details = [...(reading?.details ?? []), ...otherFields(input, Object.keys(entries))];
    return reading && { ...reading, details };
  };
}

export const INPUTS = {
  Bash: {
    command: v.string(),
    description: v.optional(v.string()),
    dangerouslyDisableSandbox: flag,
  },
  Edit: {
    file_path: v.string(),
    old_string: v.string(),
    new_string: v.string(),
    replace_all: flag,
  },
  Write: { file_path: v.string(), content: v.string() },
  NotebookEdit: CELL_EDIT,
  Read: { file_path: v.string() },
  WebFetch: { url: v.string() },
};

const shell = tool(INPUTS.Bash, ({ command, description, dangerouslyDisableSandbox }, { cwd }) => ({
  action: { type: 'run', command, folder: cwd },
  reason: description,
  flags: { unsandboxed: dangerouslyDisableSandbox },
}));

const TOOLS = new Map(
  Object.entries({
    Bash: shell,
    PowerShell: shell,
    Monitor: shell,
    Edit: tool(INPUTS.Edit, (edit, { cwd, disk }) => {
      const path = absolutePath(cwd, edit.file_path);
      const action = editAction(path, edit, disk);
      if (action) return { action };
      return {
        action: {
          type: 'change',
          path,
          before: edit.old_string,
          after: edit.new_string,
          isExcerpt: true,
        },
        details: edit.replace_all ? EVERYWHERE : [],
      };
    }),
    Write: tool(INPUTS.Write, (input, { cwd, disk }) => ({
      action: writeAction(absolutePath(cwd, input.file_path), input.content, disk),
    })),
    NotebookEdit: tool(INPUTS.NotebookEdit, (edit, { cwd, disk }) =>
      cellEdit(absolutePath(cwd, edit.notebook_path), edit, disk),
    ),
    Read: tool(INPUTS.Read, ({ file_path }, { cwd }) => ({
      action: { type: 'read', path: absolutePath(cwd, file_path) },
    })),
    WebFetch: tool(INPUTS.WebFetch, ({ url }) => ({ action: { type: 'fetch', url } })),
  }),
);

export function toolCard(hook: HookInput, workspace: LocalWorkspace): Card<object> {
  v.assert(v.object({ tool_name: v.string(), tool_input: v.object({}) }), hook);
  const { tool_name: fullName, tool_input: input, cwd } = hook;
  const [, server, name = fullName] = /^mcp__(.+?)__(.+)$/.exec(fullName) ?? [];
  const reading = TOOLS.get(fullName)?.(input, { cwd, disk: workspace.disk });
  const action = reading?.action ?? { type: 'tool', name, server, input };
  const options = [allowing(ALLOW), refusing(DENY, 'The user denied this.')];
  return {
    ...approvalCard([action], workspace, reading),
    options: [...options, ...alwaysOptions(hook.permission_suggestions)],
  };
}
