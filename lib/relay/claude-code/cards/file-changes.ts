import { existsSync, readFileSync, statSync } from 'node:fs';
import { createPatch } from 'diff';
import type { Detail, FileChange } from '@/lib/model/request';
import { code, prose } from '../../core/card';

const MAX_FILE_BYTES = 2 * 2 ** 20;
const DIFF_TIMEOUT_MS = 200;

/** Claude Code's request holds no more of a file than the new text, so the rest is read here. */
function readText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** A patch where one can be made in time, since both whole texts may be long. */
function changeOf(path: string, before: string, after: string): FileChange {
  const patch = createPatch(path, before, after, undefined, undefined, {
    timeout: DIFF_TIMEOUT_MS,
  });
  return patch && before !== after
    ? { type: 'patch', path, patch }
    : { type: 'change', path, before, after };
}

export function writeDetails(path: string, content: string): Detail[] {
  if (!existsSync(path)) return [{ type: 'change', path, before: null, after: content }];
  const before = readText(path);
  if (before !== undefined) return [changeOf(path, before, content)];
  return [
    ...prose('Replaces', `All of ${path}, which could not be read for a comparison.`),
    code('New content', content),
  ];
}

export function editDetails(
  path: string,
  old: string,
  next: string,
  replaceAll: boolean,
): Detail[] {
  if (old === '') return writeDetails(path, next);
  const before = readText(path);
  if (before?.includes(old)) {
    // Deleting a line's text deletes its line break too.
    const found =
      next === '' && !old.endsWith('\n') && before.includes(`${old}\n`) ? `${old}\n` : old;
    // A function, because `$&` in a replacement string is a pattern.
    return [
      changeOf(
        path,
        before,
        before[replaceAll ? 'replaceAll' : 'replace'](found, () => next),
      ),
    ];
  }
  // Claude Code also matches across line endings and kinds of quotation mark.
  return [
    { type: 'change', path, before: old, after: next },
    ...prose('Where', replaceAll ? 'Everywhere that it occurs in the file.' : undefined),
  ];
}
