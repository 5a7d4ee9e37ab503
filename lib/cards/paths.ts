import { isAbsolute, join, normalize, relative } from 'pathe';

/** Windows signs in to the host of such a path as soon as a program looks at it. */
export function isNetworkPath(path: string): boolean {
  return /^([\\/]{2}|\\\?\?\\)/.test(path);
}

/** A path of any system as seen from `folder`, with forward slashes. */
export function resolvePath(folder: string, path: string): string {
  return isAbsolute(path) || /^~([\\/]|$)/.test(path) ? normalize(path) : join(folder, path);
}

/** Without a folder, an absolute path could be anywhere, and is not judged. */
export function isOutside(folder: string | undefined, path: string): boolean {
  const resolved = resolvePath(folder ?? '', path);
  if (!folder || !isAbsolute(resolved)) return /^(\.\.|~)(\/|$)/.test(resolved);
  const fold = (text: string): string => (/^[a-z]:/i.test(folder) ? text.toLowerCase() : text);
  const route = relative(fold(folder), fold(resolved));
  return /^\.\.(\/|$)/.test(route) || isAbsolute(route);
}

/** A file's extension or, as for a Makefile, its name. */
export function languageOf(path: string): string {
  return /[^./\\]*$/.exec(path.slice(-20))?.[0] ?? '';
}
