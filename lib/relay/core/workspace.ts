import { basename, isAbsolute, relative } from 'node:path';
import type { SessionInfo } from '@/lib/model/session';
import { outputOf } from '../platform/programs';

/** Of a title that is made from a prompt. */

export function describeFolder(folder: string): SessionInfo {
  return { project: basename(folder), facts: { Folder: folder } };
}

/** A file inside the folder is named from there. */
export function nameIn(folder: string, path: string): string {
  const route = relative(folder, path);
  return route.startsWith('..') || isAbsolute(route) ? path : route;
}

export function branchOf(folder: string): Promise<string | undefined> {
  return outputOf('git', ['-C', folder, 'branch', '--show-current']);
}
