import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';

const ACTIONS = new Map<unknown, FileChange['action']>([
  ['add', 'create'],
  ['delete', 'delete'],
]);

/**
 * The changes in the metadata of a request or a finished call. `paths` are the files' present names.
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
