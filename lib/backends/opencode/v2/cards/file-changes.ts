import { asArray, asRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';

const ACTIONS = new Map<unknown, FileChange['action']>([
  ['added', 'create'],
  ['deleted', 'delete'],
]);

/** One spelling for each file: absolute, with forward slashes and no `..`. */
function resolve(directory: string, path: string): string {
  const isAbsolute = /^([a-z]:)?[\\/]/i.test(path);
  const segments: string[] = [];
  for (const segment of (isAbsolute ? path : `${directory}/${path}`).split(/[\\/]+/)) {
    if (segment === '..') segments.pop();
    else segments.push(segment);
  }
  return segments.join('/');
}

/**
 * Reads `metadata.files`. A moved file is listed there as modified, under its new name. Only the
 * header of its patch has the old one, as a full path.
 */
export function fileChanges(files: unknown, directory = ''): FileChange[] {
  return asArray(files).flatMap((entry): FileChange[] => {
    const { file, patch, status } = asRecord(entry);
    if (typeof file !== 'string' || typeof patch !== 'string') return [];
    const change = { type: 'patch', path: file, patch, action: ACTIONS.get(status) } as const;
    const from = resolve(directory, /^Index: (.*)\n=/.exec(patch)?.[1] ?? file);
    if (from === resolve(directory, file)) return [change];
    const inside = resolve(directory, '');
    const path = from.startsWith(inside) ? from.slice(inside.length) : from;
    return [{ ...change, path, movedTo: file }];
  });
}
