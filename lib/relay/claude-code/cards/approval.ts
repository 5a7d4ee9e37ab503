import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import type { AgentRequest } from '@/lib/model/request';
import { ALLOW, type Card, code, command, DENY, otherFields, prose } from '../../core/card';
import { outsideWarnings } from '../../core/workspace';
import type { HookInput } from '../hook-message';
import { type Decision, refusing } from './decision';
import { editDetails, writeDetails } from './file-changes';
import { alwaysOptions } from './grants';

type Content = Pick<AgentRequest, 'title' | 'details'> & { warnings?: string[] };
type Place = { cwd: string; folder: string };

const flag = v.optional(v.boolean(), false);

/** A tool whose input has this shape. Fields beyond it are shown as they are. */
function tool<Entries extends v.ObjectEntries>(
  entries: Entries,
  describe: (input: v.InferOutput<v.ObjectSchema<Entries, undefined>>, place: Place) => Content,
): (input: unknown, place: Place) => Content | undefined {
  return (input, place) => {
    const parsed = v.safeParse(v.object(entries), input);
    if (!parsed.success) return undefined;
    const content = describe(parsed.output, place);
    return {
      ...content,
      details: [...content.details, ...otherFields(input, Object.keys(entries))],
    };
  };
}

/** Also for a file that is yet to be created, in a folder that is a link. */
function followLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(followLinks(dirname(path)), basename(path));
}

function pathWarnings(path: string, { cwd, folder }: Place): string[] {
  const given = resolve(cwd, path);
  const real = followLinks(given);
  const link = real === given ? [] : [`${path} leads to ${real}.`];
  return [...link, ...outsideWarnings(folder, [real])];
}

const shell = tool(
  { command: v.string(), description: v.optional(v.string()), dangerouslyDisableSandbox: flag },
  (input, { cwd, folder }) => ({
    title: 'Run a command',
    details: [
      command(input.command),
      ...prose('Reason', input.description),
      ...(cwd === folder ? [] : [code('Folder', cwd)]),
    ],
    warnings: input.dangerouslyDisableSandbox ? ['It runs outside the sandbox.'] : [],
  }),
);

const TOOLS = new Map(
  Object.entries({
    Bash: shell,
    PowerShell: shell,
    Monitor: shell,
    Edit: tool(
      { file_path: v.string(), old_string: v.string(), new_string: v.string(), replace_all: flag },
      ({ file_path: path, old_string, new_string, replace_all }, place) => ({
        title: 'Edit a file',
        details: editDetails(resolve(place.cwd, path), old_string, new_string, replace_all),
        warnings: pathWarnings(path, place),
      }),
    ),
    Write: tool(
      { file_path: v.string(), content: v.string() },
      ({ file_path: path, content }, place) => ({
        title: existsSync(resolve(place.cwd, path)) ? 'Overwrite a file' : 'Create a file',
        details: writeDetails(resolve(place.cwd, path), content),
        warnings: pathWarnings(path, place),
      }),
    ),
    Read: tool({ file_path: v.string() }, ({ file_path: path }, place) => ({
      title: 'Read a file',
      details: [code('File', path)],
      warnings: pathWarnings(path, place),
    })),
    WebFetch: tool({ url: v.string() }, ({ url }) => ({
      title: 'Fetch a web page',
      details: [code('Address', url)],
    })),
  }),
);

function titleOf(name: string): string {
  const [, server, mcpTool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server ? `Use ${mcpTool} of the MCP server ${server}` : `Use ${name}`;
}

export function approvalCard(input: HookInput, folder: string): Card<Decision> {
  v.assert(v.object({ tool_name: v.string(), tool_input: v.object({}) }), input);
  const { tool_name: name, tool_input: toolInput } = input;
  const content = TOOLS.get(name)?.(toolInput, { cwd: input.cwd, folder });
  return {
    kind: 'approval',
    warnings: [],
    ...(content ?? { title: titleOf(name), details: otherFields(toolInput) }),
    options: [
      { ...ALLOW, reply: () => ({ behavior: 'allow' }) },
      refusing(DENY, 'The user denied this.'),
      ...alwaysOptions(input.permission_suggestions),
    ],
  };
}
