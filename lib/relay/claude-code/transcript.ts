// Tool calls are read from the transcript, because any hook on them holds each call up: Claude Code
// spends about 6 ms on starting one, even one that does nothing in the background.
import {
  closeSync,
  existsSync,
  type FSWatcher,
  openSync,
  readdirSync,
  readSync,
  statSync,
  watch,
} from 'node:fs';
import { join } from 'node:path';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';

/** Claude Code writes its rows in batches, about this long after what they tell of. */
export const TRANSCRIPT_LAG_MS = 250;
/** More than this at once is passed over. */
const MAX_READ_BYTES = 32 * 2 ** 20;
const HEAD_BYTES = 2 ** 18;

/** A hook names the main agent's transcript, also when it runs for a sub-agent. */
export function transcriptPath(mainPath: string, agentId?: string): string {
  if (agentId === undefined) return mainPath;
  return join(mainPath.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}.jsonl`);
}

/** For a session that no hook has told of yet. Each project has a folder, named in Claude Code's own way. */
export function findTranscript(projectsFolder: string, sessionId: string): string | undefined {
  return (existsSync(projectsFolder) ? readdirSync(projectsFolder) : [])
    .map((project) => join(projectsFolder, project, `${sessionId}.jsonl`))
    .find(existsSync);
}

/** What the person typed first, if that is near the start. */
export function firstPrompt(path: string): string | undefined {
  const lines = readBytes(path, 0, Math.min(sizeOf(path), HEAD_BYTES))
    .toString()
    .split('\n');
  const typed = lines
    .map((line) => asRecord(parseJson(line)))
    .find(({ origin }) => asRecord(origin).kind === 'human');
  return asString(asRecord(typed?.message).content);
}

function sizeOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : 0;
}

function readBytes(path: string, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  if (length === 0) return bytes;
  const file = openSync(path, 'r');
  try {
    readSync(file, bytes, { position });
    return bytes;
  } finally {
    closeSync(file);
  }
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
    this.offset = sizeOf(path);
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

  private newLines(): string[] {
    const size = sizeOf(this.path);
    if (size <= this.offset || size - this.offset > MAX_READ_BYTES) {
      this.offset = size;
      return [];
    }
    const bytes = readBytes(this.path, this.offset, size - this.offset);
    // A row that is half written is read again the next time.
    const end = bytes.lastIndexOf('\n') + 1;
    this.offset += end;
    return bytes.toString('utf8', 0, end).split('\n');
  }
}
