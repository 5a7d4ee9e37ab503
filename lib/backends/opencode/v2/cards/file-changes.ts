import { relative } from 'pathe';
import { isOutside, resolvePath } from '@/lib/cards/paths';
import { asArray } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { claim } from '../../fields';
import type { Sdk } from '../published';

const ACTIONS = new Map<unknown, FileChange['action']>([
  ['added', 'create'],
  ['deleted', 'delete'],
]);

/**
 * Reads `metadata.files`. A moved file is listed there as modified, under its new name. Only the
 * header of its patch has the old one, as a full path.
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
