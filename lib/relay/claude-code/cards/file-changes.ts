import { createPatch } from 'diff';
import * as v from 'valibot';
import type { Action } from '@/lib/cards/action';
import { prose } from '@/lib/cards/details';
import type { Reading } from '@/lib/cards/tool-call';
import type { FileChange } from '@/lib/model/request';
import type { LocalWorkspace } from '../../core/disk';

type Disk = LocalWorkspace['disk'];

/** A limit on edits, unlike one on time, gives the same card whenever it is built. */
const MAX_EDITS = 1_000;

/** A patch where one can be made in time, since both whole texts may be long. */
function changeOf(path: string, before: string, after: string): FileChange {
  const patch = createPatch(path, before, after, undefined, undefined, {
    maxEditLength: MAX_EDITS,
  });
  return patch && before !== after
    ? { type: 'patch', path, patch }
    : { type: 'change', path, before, after };
}

export function writeAction(path: string, content: string, disk: Disk): Action {
  const before = disk.readText(path);
  if (before !== undefined) return changeOf(path, before, content);
  return disk.exists(path)
    ? { type: 'write', path, content }
    : { type: 'change', path, before: null, after: content };
}

const straighten = (text: string): string => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

/** Gives `text` the kinds of curly quotation mark that `model` has. */
function curlLike(model: string, text: string): string {
  return text.replace(/['"]/g, (mark, index: number) => {
    const [opening, closing] = mark === '"' ? (['“', '”'] as const) : (['‘', '’'] as const);
    if (!model.includes(opening) && !model.includes(closing)) return mark;
    return /[ \t\r\n([{—–]/.test(text[index - 1] ?? ' ') ? opening : closing;
  });
}

/** Whether most lines at the start of a file end in CRLF. */
function usesCrlf(text: string): boolean {
  const endings = text.slice(0, 4_096).match(/\r?\n/g) ?? [];
  return endings.filter((ending) => ending === '\r\n').length > endings.length / 2;
}

/**
 * Repeats what Claude Code's Edit does: it matches across line endings and kinds of quotation mark,
 * and writes every line with the file's usual ending. Nothing if the old text is not in the file.
 */
export function editAction(
  path: string,
  edit: { old_string: string; new_string: string; replace_all: boolean },
  disk: Disk,
): Action | undefined {
  const { old_string: old, new_string: next } = edit;
  if (old === '') return writeAction(path, next, disk);
  const before = disk.readText(path) ?? '';
  const text = before.replaceAll('\r\n', '\n');
  const start = text.includes(old) ? text.indexOf(old) : straighten(text).indexOf(straighten(old));
  if (start < 0) return undefined;
  const found = text.slice(start, start + old.length);
  const replacement = found === old ? next : curlLike(found, next);
  // Deleting a line's text deletes its line break too.
  const takesBreak = next === '' && !found.endsWith('\n') && text.includes(`${found}\n`);
  const method = edit.replace_all ? 'replaceAll' : 'replace';
  // A function, because `$&` in a replacement string is a pattern.
  const after = text[method](takesBreak ? `${found}\n` : found, () => replacement);
  return changeOf(path, before, usesCrlf(before) ? after.replace(/\r?\n/g, '\r\n') : after);
}

const NotebookSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    cells: v.array(
      v.object({
        id: v.optional(v.string()),
        cell_type: v.string(),
        source: v.union([v.string(), v.array(v.string())]),
      }),
    ),
    metadata: v.optional(v.object({ language_info: v.optional(v.object({ name: v.string() })) })),
  }),
);

export const CELL_EDIT = {
  notebook_path: v.string(),
  new_source: v.optional(v.string(), ''),
  cell_id: v.optional(v.string()),
  cell_type: v.optional(v.string()),
  edit_mode: v.optional(v.picklist(['replace', 'insert', 'delete']), 'replace'),
};

/** The change to one cell's code, and which cell that is. Nothing if the cell cannot be found. */
export function cellEdit(
  path: string,
  edit: v.InferOutput<v.ObjectSchema<typeof CELL_EDIT, undefined>>,
  disk: Disk,
): Reading | undefined {
  const { cell_id: id, edit_mode: mode } = edit;
  const notebook = v.safeParse(NotebookSchema, disk.readText(path));
  if (!notebook.success) return undefined;
  const { cells, metadata } = notebook.output;
  // A cell is named by its id, or by its place as in `cell-0`.
  const cell = cells.find((one) => id && one.id === id) ?? cells[Number(id?.replace('cell-', ''))];
  if (!cell && (id || mode !== 'insert')) return undefined;
  const number = (cell ? cells.indexOf(cell) + 1 : 0) + (mode === 'insert' ? 1 : 0);
  const kind = (mode !== 'delete' && edit.cell_type) || cell?.cell_type;
  const language = kind === 'markdown' ? kind : (metadata?.language_info?.name ?? 'python');
  const before = mode === 'insert' ? '' : `${[cell?.source].flat().join('')}\n`;
  const after = mode === 'delete' ? '' : `${edit.new_source}\n`;
  const where = `${{ replace: 'Replaces', insert: 'Inserts', delete: 'Deletes' }[mode]} cell ${number} (${kind}).`;
  return {
    actions: [{ type: 'change', path, before, after, language }],
    details: prose('Cell', where),
  };
}
