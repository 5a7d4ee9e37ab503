import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { count } from '@/lib/model/text';
import { AGENT_NAME } from '@/lib/records/copilot/row';
import type { AgentWatcher, HookCall } from '../agent';
import { FolderWatch } from '../core/folder-watch';
import type { Hub } from '../core/hub';
import { messageOf } from '../core/refusal';
import { liveLockIn } from './locks';
import { ReportSchema } from './messages';
import { CopilotSession } from './session';

const SESSIONS_FOLDER = 'session-state';
/** Copilot rewrites this at each prompt, which is when a resumed session takes its lock. */
const OPEN_SESSIONS_FILE = 'open-sessions-state.json';
/** A session's lock follows its folder by a moment. */
const SCAN_DELAY_MS = 100;
/** Finds a lock that no change announced. Thousands of old folders are too many to watch. */
const SCAN_EVERY_MS = 10_000;
/** Some file systems round their times down to this. */
const FILE_TIME_MS = 2_000;

/** Finds the sessions that are open in a terminal, by the locks in their folders. */
export class CopilotWatcher implements AgentWatcher {
  private readonly sessions = new Map<string, CopilotSession>();
  private scannedAt = 0;
  private nextScan?: NodeJS.Timeout;

  constructor(
    private readonly hub: Hub,
    private readonly profiles: string[],
  ) {
    for (const profile of profiles) {
      new FolderWatch(join(profile, SESSIONS_FOLDER), () => this.scanSoon());
      new FolderWatch(profile, (name) => name === OPEN_SESSIONS_FILE && this.scanSoon());
    }
    setInterval(() => this.scan(), SCAN_EVERY_MS).unref();
    this.scan();
  }

  status(): string {
    const linked = [...this.sessions.values()].filter(({ link }) => link.isUp).length;
    return `${count(this.sessions.size, 'session')} can be seen, and ${linked} can be answered in the browser.`;
  }

  onHook(call: HookCall): void {
    const report = v.parse(ReportSchema, call.message);
    const session = this.sessions.get(report.sessionId);
    // The extension asks again in a second.
    if (session) session.link.onReport(report, call);
    else call.reply();
  }

  private scanSoon(): void {
    this.nextScan ??= setTimeout(() => this.scan(), SCAN_DELAY_MS).unref();
  }

  private scan(): void {
    const since = Math.min(this.scannedAt, Date.now()) - FILE_TIME_MS;
    this.scannedAt = Date.now();
    this.nextScan = undefined;
    let problem: string | undefined;
    for (const profile of this.profiles) {
      try {
        this.scanProfile(profile, since);
      } catch (error) {
        problem = `${AGENT_NAME} cannot be watched: ${messageOf(error)}`;
        this.scannedAt = 0;
      }
    }
    this.hub.setProblem(AGENT_NAME, problem);
  }

  /** A new lock changes its folder's time, so older folders need not be opened. */
  private scanProfile(profile: string, since: number): void {
    const parent = join(profile, SESSIONS_FOLDER);
    for (const id of existsSync(parent) ? readdirSync(parent) : []) {
      const folder = join(parent, id);
      const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (changedAt >= since) this.open(id, profile, folder);
    }
  }

  private open(id: string, profile: string, folder: string): void {
    const lock = this.sessions.has(id) ? undefined : liveLockIn(folder);
    if (!lock) return;
    const onClose = (): void => {
      this.sessions.delete(id);
      // A second terminal may have the same session open.
      this.open(id, profile, folder);
    };
    this.sessions.set(id, new CopilotSession(this.hub, { id, profile, folder, lock }, onClose));
  }
}
