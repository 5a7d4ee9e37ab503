import { existsSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Disk, Workspace } from '@/lib/cards/action';
import { isNetworkPath } from '@/lib/cards/paths';
import { orUndefined } from '../platform/or-undefined';

const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_LINKS = 40;

export interface LocalWorkspace extends Workspace {
  folder: string;
  /** `readText` gives nothing for a file that is missing, unreadable or too large. */
  disk: Disk & { readText(path: string): string | undefined };
}

/** Leaves a network path as it is, which `resolve` would not on every system. */
export function absolutePath(folder: string, path: string): string {
  if (isNetworkPath(path)) return path;
  return resolve(folder, path.replace(/^~(?=[\\/]|$)/, homedir));
}

/** Goes link by link, since one may lead to the network, or to a file that is yet to be created. */
function followLinks(path: string, followed = { links: 0 }): string {
  if (isNetworkPath(path) || dirname(path) === path) return path;
  const parent = followLinks(dirname(path), followed);
  if (isNetworkPath(parent)) return `${parent}/${basename(path)}`;
  const here = join(parent, basename(path));
  const link = orUndefined(() => readlinkSync(here));
  if (link === undefined) return orUndefined(() => realpathSync.native(here)) ?? here;
  return ++followed.links > MAX_LINKS ? here : followLinks(absolutePath(parent, link), followed);
}

function readText(path: string): string | undefined {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const bytes = readFileSync(path);
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

/** A project on this machine. Each call reads the disk anew, and none touches a network path. */
export function workspaceAt(folder: string): LocalWorkspace {
  const realPath = (path: string): string => followLinks(absolutePath(folder, path));
  const locally = <Result>(path: string, read: (path: string) => Result): Result | undefined => {
    const real = realPath(path);
    return isNetworkPath(real) ? undefined : orUndefined(() => read(real));
  };
  const exists = (path: string): boolean => locally(path, existsSync) ?? false;
  return { folder, disk: { realPath, exists, readText: (path) => locally(path, readText) } };
}
