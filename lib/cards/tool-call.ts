import { asRecord } from '@/lib/model/json';
import type { Action } from './action';
import type { Remarks } from './approval-card';
import { code, otherFields, prose } from './details';

export type Reading = Remarks & { actions: Action[] };

const EVERYWHERE = prose('Where', 'Everywhere that this text occurs in the file.');
const PATCHED_FILE = /(?<=^\*\*\* (?:\w+ File|Move to): *)\S.*/gm;

/** An edit of which only the old text and the new are known, and not the file around them. */
export function excerptEdit(path: string, before: string, after: string, all: boolean): Reading {
  const change: Action = { type: 'change', path, before, after, isExcerpt: true };
  return { actions: [change], details: all ? EVERYWHERE : [] };
}

/** Reads a call by the names that most agents give their tools and those tools' fields. */
export function readToolCall(name: string, input: unknown): Reading {
  const rest = { ...asRecord(input) };
  function take(...keys: string[]): string | undefined {
    const key = keys.find((one) => typeof rest[one] === 'string') ?? '';
    const value = rest[key] as string | undefined;
    if (key) delete rest[key];
    return key ? value : undefined;
  }

  function read(tool: string): Reading | undefined {
    if (tool === 'bash' || tool === 'shell') {
      const [command, folder, reason] = [take('command'), take('workdir'), take('description')];
      return command === undefined
        ? undefined
        : { actions: [{ type: 'run', command, folder }], reason };
    }
    if (tool === 'patch' || tool === 'applypatch') {
      const patch = take('patchText');
      const actions = patch
        ?.match(PATCHED_FILE)
        ?.map((path): Action => ({ type: 'write', path: path.trim() }));
      return actions && { actions, details: code('Patch', patch, 'diff') };
    }
    const path = tool === 'webfetch' ? take('url') : take('filePath', 'file_path', 'path');
    if (path === undefined) return undefined;
    if (tool === 'webfetch') return { actions: [{ type: 'fetch', url: path }] };
    if (tool === 'read') return { actions: [{ type: 'read', path }] };
    if (tool === 'write') return { actions: [{ type: 'write', path, content: take('content') }] };
    const [before, after] = [take('oldString', 'old_string'), take('newString', 'new_string')];
    if (tool !== 'edit' || before === undefined || after === undefined) return undefined;
    const { replaceAll, replace_all = replaceAll } = rest;
    Object.assign(rest, { replaceAll: undefined, replace_all: undefined });
    return excerptEdit(path, before, after, Boolean(replace_all));
  }

  const reading = read(name.toLowerCase().replaceAll('_', ''));
  if (!reading) return { actions: [{ type: 'tool', name, input }] };
  return { ...reading, details: [...(reading.details ?? []), ...otherFields(rest)] };
}
