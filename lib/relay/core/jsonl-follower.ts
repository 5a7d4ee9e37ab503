import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { FolderWatch } from './folder-watch';

const CHUNK_BYTES = 2 ** 20;
/** A longer line is skipped. */
const MAX_LINE_BYTES = 32 * 2 ** 20;
const NEWLINE = 10;

/** 0 if there is no such file. */
export function sizeOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : 0;
}

/**
 * Reports each JSON line that a file has after `offset`, now and as it grows. The file need not
 * exist yet. A line that cannot be read costs that line alone.
 */
export class JsonlFollower {
  private readonly watch: FolderWatch;
  /** The start of a line whose end has not been written yet. */
  private partial: Buffer[] = [];
  private partialBytes = 0;
  private isReading = false;

  /** Reports nothing before the first `read` or the next change. */
  constructor(
    readonly path: string,
    private readonly onRow: (row: JsonRecord) => void,
    private offset = sizeOf(path),
  ) {
    const file = basename(path);
    this.watch = new FolderWatch(dirname(path), (name = file) => name === file && this.read());
  }

  /** Where a follower of the same file, after a move, should go on. */
  get position(): number {
    return this.offset - this.partialBytes;
  }

  /** Reports the new lines at once, without waiting for the watch. */
  read(): void {
    if (this.isReading) return;
    this.isReading = true;
    try {
      const size = sizeOf(this.path);
      if (size > this.offset) this.readUpTo(size);
      else if (size > 0 && size < this.offset) this.skipTo(size);
    } catch (error) {
      console.error(`Could not follow ${this.path}: ${error}`);
    } finally {
      this.isReading = false;
    }
  }

  close(): void {
    this.watch.close();
  }

  private readUpTo(size: number): void {
    const file = openSync(this.path, 'r');
    try {
      while (this.offset < size) {
        const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - this.offset));
        const length = readSync(file, chunk, { position: this.offset });
        if (length === 0) return;
        this.take(chunk.subarray(0, length));
      }
    } finally {
      closeSync(file);
    }
  }

  private take(chunk: Buffer): void {
    let rest = chunk;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const row = parseJson(Buffer.concat([...this.partial, rest.subarray(0, end)]).toString());
      rest = rest.subarray(end + 1);
      this.skipTo(this.offset + end + 1);
      if (row) this.onRow(asRecord(row));
    }
    this.offset += rest.length;
    this.partialBytes += rest.length;
    if (this.partialBytes > MAX_LINE_BYTES) this.partial = [];
    else if (rest.length > 0) this.partial.push(rest);
  }

  private skipTo(offset: number): void {
    this.offset = offset;
    this.partial = [];
    this.partialBytes = 0;
  }
}
