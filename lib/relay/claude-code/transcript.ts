// Tool calls are read from the transcript, because any hook on them holds each call up: Claude Code
// spends about 6 ms on starting one, even one that does nothing in the background.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { asTime, type JsonRecord } from '@/lib/model/json';
import { JsonlFollower, sizeOf } from '../core/jsonl-follower';
import { TRANSCRIPT_LAG_MS } from './turn';

/** How much is read of what a transcript held before the relay knew of it. */
const PAST_BYTES = 2 * 2 ** 20;

/** A hook names the main agent's transcript, also when it runs for a sub-agent. */
export function subAgentTranscript(mainPath: string, agentId: string): string {
  return join(mainPath.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}.jsonl`);
}

/** For a session that no hook has told of yet. Each project has a folder, named in Claude Code's own way. */
export function findTranscript(profile: string, sessionId: string): string | undefined {
  const projects = join(profile, 'projects');
  return (existsSync(projects) ? readdirSync(projects) : [])
    .map((project) => join(projects, project, `${sessionId}.jsonl`))
    .find(existsSync);
}

/** Follows one agent's transcript, which may not exist yet and may move. */
export class Transcript {
  /** No row was left unread, so totals over the rows are true. */
  readonly isWhole: boolean;
  private readonly openedAt = { wall: Date.now(), monotonic: performance.now() };
  private follower: JsonlFollower;
  private isCatchingUp = false;

  /** `isPast` marks a row that was written before the relay knew of the transcript. */
  constructor(
    path: string,
    private readonly onRow: (row: JsonRecord, isPast: boolean) => void,
  ) {
    const offset = Math.max(0, sizeOf(path) - PAST_BYTES);
    this.isWhole = offset === 0;
    this.follower = this.follow(path, offset);
  }

  get path(): string {
    return this.follower.path;
  }

  catchUp(): void {
    this.isCatchingUp = true;
    this.read();
    this.isCatchingUp = false;
  }

  read(): void {
    this.follower.read();
  }

  /** Entering a worktree moves the file, with all that it holds. */
  moveTo(path: string): void {
    if (path === this.path) return;
    this.close();
    this.follower = this.follow(path, this.follower.position);
  }

  close(): void {
    this.follower.close();
  }

  private follow(path: string, offset: number): JsonlFollower {
    const onRow = (row: JsonRecord): void => this.onRow(row, this.isCatchingUp || this.isCopy(row));
    return new JsonlFollower(path, onRow, offset);
  }

  /** A forked conversation begins with a copy of the old one. The clock may have been set back since. */
  private isCopy(row: JsonRecord): boolean {
    const { wall, monotonic } = this.openedAt;
    const since = Math.min(wall, Date.now() - (performance.now() - monotonic));
    return (asTime(row.timestamp) ?? since) < since - 4 * TRANSCRIPT_LAG_MS;
  }
}
