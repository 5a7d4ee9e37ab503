import type { FileChange } from '@/lib/model/request';
import { compareTexts, type Line } from './lines';
import { type PatchedFile, parsePatch } from './patch';

export type ChangedFile = Pick<FileChange, 'path' | 'action' | 'movedTo' | 'language'> & {
  lines: Line[];
};

function describe({ oldName, newName, isRenamed, lines }: PatchedFile, path: string): ChangedFile {
  return {
    path: oldName ?? newName ?? path,
    action: oldName === null ? 'create' : newName === null ? 'delete' : undefined,
    movedTo: (isRenamed && newName) || undefined,
    lines,
  };
}

/** A patch can hold several files, whatever one path it is sent with. */
export function filesOf(change: FileChange): ChangedFile[] {
  const { path, action, movedTo, language } = change;
  if (change.type === 'change') {
    const compared = compareTexts(change.before ?? '', change.after);
    const lines = change.isExcerpt ? compared.map(({ kind, text }) => ({ kind, text })) : compared;
    return [
      {
        path,
        action: action ?? (change.before === null ? 'create' : undefined),
        movedTo,
        language,
        lines,
      },
    ];
  }
  const files = parsePatch(change.patch).map((file) => describe(file, path));
  return files.map((file) =>
    files.length === 1 || file.path === path
      ? {
          ...file,
          path: file.movedTo ? file.path : path,
          action: action ?? file.action,
          movedTo: movedTo ?? file.movedTo,
          language,
        }
      : file,
  );
}
