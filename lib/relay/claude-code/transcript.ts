// Tool calls are read from the transcript, because any hook on them holds each call up: Claude Code
// spends about 6 ms on starting one, even one that does nothing in the background.
import { closeSync, type FSWatcher, openSync, readSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';

/** Claude Code writes its rows in batches, about this long after what they tell of. */
export const TRANSCRIPT_LAG_MS = 250;
/** More than this at once is passed over. */
const MAX_READ_BYTES = 32 * 2 ** 20;

/** A hook names the main agent's transcript, also when it runs for a sub-agent. */
export function transcriptPath(mainPath: string, agentId?: string): string {
  if (agentId === undefined) return mainPath;
  return join(mainPath.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}.jsonl`);
}

/** Follows one agent's transcript from now on. The file need not exist yet. */
export class Transcript {
  private readonly since = Date.now();
  private offset: number;
  private watcher?: FSWatcher;

  constructor(
    private readonly path: string,
    private readonly onRow: (row: JsonRecord, time: number) => void,
  ) {
    this.offset = this.size();
  }

  /** Reports the rows that are new. Once the file exists, its changes call this too. */
  read(): void {
    try {
      for (const line of this.newLines()) {
        const row = asRecord(parseJson(line));
        const time = Date.parse(asString(row.timestamp) ?? '');
        // A forked conversation begins with a copy of the old one.
        if (time >= this.since - TRANSCRIPT_LAG_MS) this.onRow(row, time);
      }
      if (this.offset > 0) this.watcher ??= this.watch();
    } catch (error) {
      console.error(`Could not follow ${this.path}: ${error}`);
    }
  }

  close(): void {
    this.watcher?.close();
  }

  private watch(): FSWatcher {
    return watch(this.path, { persistent: false }, () => this.read()).on('error', () => {});
  }

  private size(): number {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : 0;
  }

  private newLines(): string[] {
    const size = this.size();
    if (size <= this.offset || size - this.offset > MAX_READ_BYTES) {
      this.offset = size;
      return [];
    }
    const bytes = Buffer.alloc(size - this.offset);
    const file = openSync(this.path, 'r');
    try {
      readSync(file, bytes, { position: this.offset });
    } finally {
      closeSync(file);
    }
    // A row that is half written is read again the next time.
    const end = bytes.lastIndexOf('\n') + 1;
    this.offset += end;
    return bytes.toString('utf8', 0, end).split('\n');
  }
}
