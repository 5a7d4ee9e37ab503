import { relative } from 'pathe';
import { isOutside, resolvePath } from '@/lib/cards/paths';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { claim } from '../fields';
import type { Sdk } from '../v2/published';

const ACTIONS = new Map<unknown, FileChange['action']>([
  ['add', 'create'],
  ['added', 'create'],
  ['delete', 'delete'],
  ['deleted', 'delete'],
]);

/**
 * The changes in version 1's metadata of a request or a call. `paths` are the files' present names.
 * A patch's joined `diff` shows no move, so its `files` go first.
 */
export function changesIn({ files, diff }: JsonRecord, paths: string[]): FileChange[] {
  const changes = asArray(files)
    .map(asRecord)
    .map((file, index): FileChange => {
      const movePath = asString(file.movePath);
      // A moved file's `relativePath` is its destination.
      const relativePath = asString(file.relativePath);
      return {
        type: 'patch',
        path: (movePath ? paths[index] : relativePath) ?? asString(file.filePath) ?? '',
        patch: asString(file.patch ?? file.diff) ?? '',
        action: ACTIONS.get(file.type),
        movedTo: movePath && (relativePath ?? movePath),
      };
    });
  if (changes.length > 0 || typeof diff !== 'string') return changes;
  return [{ type: 'patch', path: paths.join(', '), patch: diff }];
}

/**
 * Reads version 2's `metadata.files`. A moved file is listed as modified, under its new name. Only
 * the header of its patch has the old one, as a full path.
 */
export function fileChanges(files: unknown, directory = ''): FileChange[] {
  return asArray(files).flatMap((entry): FileChange[] => {
    const { file, patch, status } = claim<Sdk.FileDiffInfo>(entry);
    if (typeof file !== 'string' || typeof patch !== 'string') return [];
    const change = { type: 'patch', path: file, patch, action: ACTIONS.get(status) } as const;
    const from = resolvePath(directory, /^Index: (.*)\n=/.exec(patch)?.[1] ?? file);
    if (from === resolvePath(directory, file)) return [change];
    const path = !directory || isOutside(directory, from) ? from : relative(directory, from);
    return [{ ...change, path, movedTo: file }];
  });
}
