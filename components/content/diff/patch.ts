import { type Line, splitLines } from './lines';

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const FIRST_HEADER = /^(?:Index: |diff --git a\/.{1,1000} b\/)(.+)/;
const NOISE = /^(={10}|index [\da-f]+\.\.)/;

/** One file of a patch. A name is absent where the patch gives none, and null for `/dev/null`. */
export interface PatchedFile {
  oldName?: string | null;
  newName?: string | null;
  isRenamed?: boolean;
  lines: Line[];
}

function nameIn(header: string): string | null {
  const name = header.slice(4).replace(/[\t\r\n].*/s, '');
  return name === '/dev/null' ? null : name;
}

function namesIn(oldHeader: string, newHeader: string): Pick<PatchedFile, 'oldName' | 'newName'> {
  const [oldName, newName] = [nameIn(oldHeader), nameIn(newHeader)];
  const hasGitPrefixes = (oldName ?? 'a/').startsWith('a/') && (newName ?? 'b/').startsWith('b/');
  const start = hasGitPrefixes ? 2 : 0;
  return { oldName: oldName?.slice(start) ?? null, newName: newName?.slice(start) ?? null };
}

/** A library's parser would drop or refuse odd lines. Here, whatever is not understood is shown. */
export function parsePatch(patch: string): PatchedFile[] {
  const texts = splitLines(patch);
  let file: PatchedFile = { lines: [] };
  const files = [file];
  /** The line numbers, and how many lines the hunk has still to give. */
  let [old, fresh, oldLeft, freshLeft] = [0, 0, 0, 0];
  /** A file's first header has been read, and its `---` and `+++` may follow. */
  let isInHeader = false;

  function startFile(): void {
    if (file.lines.length === 0 && file.newName === undefined) return;
    file = { lines: [] };
    files.push(file);
  }

  /** Returns how many lines it took, which is none if `text` is no header. */
  function readHeader(text: string, next: string): number {
    const name = FIRST_HEADER.exec(text)?.[1];
    const [, side, renamed] = /^rename (from|to) (.+)/.exec(text) ?? [];
    if (name) {
      startFile();
      Object.assign(file, { oldName: name, newName: name });
      isInHeader = true;
    } else if (text.startsWith('--- ') && next.startsWith('+++ ')) {
      if (!isInHeader) startFile();
      Object.assign(file, namesIn(text, next));
      isInHeader = false;
      return 2;
    } else if (renamed && isInHeader) {
      file[side === 'from' ? 'oldName' : 'newName'] = renamed;
      file.isRenamed = true;
    } else if (!NOISE.test(text)) return 0;
    return 1;
  }

  function readLine(line: string): Line {
    const text = line.slice(1);
    const hunk = HUNK.exec(line);
    if (hunk) {
      [old, fresh] = [Number(hunk[1]), Number(hunk[3])];
      [oldLeft, freshLeft] = [Number(hunk[2] ?? 1), Number(hunk[4] ?? 1)];
      isInHeader = false;
    } else if (line.startsWith('+')) {
      freshLeft--;
      return { kind: 'added', text, after: fresh++ };
    } else if (line.startsWith('-')) {
      oldLeft--;
      return { kind: 'removed', text, before: old++ };
    } else if (line.startsWith(' ') || (line === '\n' && oldLeft > 0 && freshLeft > 0)) {
      oldLeft--;
      freshLeft--;
      return { kind: 'same', text: text || line, before: old++, after: fresh++ };
    }
    return { kind: 'note', text: line };
  }

  for (let index = 0; index < texts.length; ) {
    const [text = '', next = ''] = [texts[index], texts[index + 1]];
    // Within a hunk, `--- a` is a removed line. A first header is never a hunk's line.
    const mayBeHeader = (oldLeft <= 0 && freshLeft <= 0) || isInHeader || FIRST_HEADER.test(text);
    const headerLines = mayBeHeader ? readHeader(text, next) : 0;
    if (headerLines === 0 && (oldLeft > 0 || text !== '\n')) file.lines.push(readLine(text));
    index += headerLines || 1;
  }
  return files;
}
