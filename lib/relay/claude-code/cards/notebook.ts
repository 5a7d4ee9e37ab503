import * as v from 'valibot';
import type { Action } from '@/lib/cards/action';
import type { LocalWorkspace } from '../../core/disk';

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
  disk: LocalWorkspace['disk'],
): { action: Action; where: string } | undefined {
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
  return { action: { type: 'change', path, before, after, language }, where };
}
