import { TimeSlices } from '@/lib/inspector/time-slices';
import type { CommandRun, TurnWork } from '@/lib/model/turn-work';
import { type ChangedFile, filesOf } from '../../content/diff/files';
import { isChange, type Line } from '../../content/diff/lines';
import { netDiff } from './net-diff';

export interface LineCounts {
  added: number;
  removed: number;
}

export interface ReviewedFile extends ChangedFile, LineCounts {
  /** Its diff is left out, so its lines are not counted either. */
  isOmitted?: boolean;
}

/** A turn's work as it is shown: each file once, by folder and then by name. */
export interface Review extends LineCounts {
  files: ReviewedFile[];
  commands: CommandRun[];
}

const note = (text: string): Line => ({ kind: 'note', text });

/** Where a file is after the turn. The folder has its last separator. */
export function placeOf({ path, movedTo = path }: ChangedFile): { folder: string; name: string } {
  const start = Math.max(movedTo.lastIndexOf('/'), movedTo.lastIndexOf('\\')) + 1;
  return { folder: movedTo.slice(0, start), name: movedTo.slice(start) };
}

function byPlace(one: ChangedFile, other: ChangedFile): number {
  const [a, b] = [placeOf(one), placeOf(other)];
  return a.folder.localeCompare(b.folder) || a.name.localeCompare(b.name);
}

function linesOf(edits: ChangedFile[]): Line[] {
  const all = edits.map(({ lines }) => lines);
  if (all.length === 1) return all.flat();
  // The record of a deletion may lack the file's lines.
  const net = edits.some(({ action }) => action === 'delete') ? undefined : netDiff(all);
  if (net) return net.some(isChange) ? net : [note('Its edits undid each other.')];
  return all.flatMap((lines, index) => [note(`Edit ${index + 1} of ${all.length}`), ...lines]);
}

function merged(edits: [ChangedFile, ...ChangedFile[]]): ReviewedFile {
  const [first] = edits;
  const lines = linesOf(edits);
  const isDeleted = edits.at(-1)?.action === 'delete';
  return {
    ...first,
    action: isDeleted ? 'delete' : first.action === 'create' ? 'create' : undefined,
    movedTo: edits.findLast(({ movedTo }) => movedTo)?.movedTo,
    lines,
    added: lines.filter(({ kind }) => kind === 'added').length,
    removed: lines.filter(({ kind }) => kind === 'removed').length,
  };
}

/** Compares the files a few at a time, so that the page goes on responding. */
export async function reviewOf(work: TurnWork): Promise<Review> {
  const slices = new TimeSlices();
  const histories = new Set<[ChangedFile, ...ChangedFile[]]>();
  const byPresentPath = new Map<string, [ChangedFile, ...ChangedFile[]]>();
  for (const change of work.changes) {
    for (const edit of filesOf(change)) {
      const { path } = edit;
      const history = byPresentPath.get(path) ?? [edit];
      if (histories.has(history)) history.push(edit);
      histories.add(history);
      byPresentPath.delete(path);
      byPresentPath.set(edit.movedTo ?? path, history);
    }
    if (slices.isSpent) await slices.next();
  }

  const files = work.omitted.map(
    (path): ReviewedFile => ({
      path,
      lines: [],
      added: 0,
      removed: 0,
      isOmitted: true,
    }),
  );
  for (const history of histories) {
    files.push(merged(history));
    if (slices.isSpent) await slices.next();
  }
  const total = (side: keyof LineCounts): number =>
    files.reduce((sum, file) => sum + file[side], 0);
  return {
    files: files.sort(byPlace),
    commands: work.commands,
    added: total('added'),
    removed: total('removed'),
  };
}
