import { basename, isAbsolute, relative } from 'node:path';
import type { FileChange } from '@/lib/model/request';
import type { SessionInfo } from '@/lib/model/session';
import { outputOf } from '../platform/programs';

export function describeFolder(folder: string): SessionInfo {
  return { project: basename(folder), facts: { Folder: folder } };
}

/** A file inside the folder is named from there. */
function nameIn(folder: string, path: string): string {
  const route = relative(folder, path);
  return route.startsWith('..') || isAbsolute(route) ? path : route;
}

/** Names the files that lie inside the folder from there. */
export function namedFrom(folder: string, changes: FileChange[]): FileChange[] {
  return changes.map((change) => ({
    ...change,
    path: nameIn(folder, change.path),
    ...(change.movedTo && { movedTo: nameIn(folder, change.movedTo) }),
  }));
}

export function branchOf(folder: string): Promise<string | undefined> {
  return outputOf('git', ['-C', folder, 'branch', '--show-current']);
}
