import { existsSync, type FSWatcher, watch } from 'node:fs';
import * as v from 'valibot';
import { count } from '@/lib/model/text';
import type { AgentWatcher, HookCall } from '../agent';
import { BoundedMap } from '../core/bounded-map';
import type { Hub } from '../core/hub';
import { HookMessageSchema } from './hook-message';
import { hasPluginFiles } from './plugin/files';
import { ClaudeSession, type SessionOrigin } from './session';
import { isRunning, runningStatuses, statusFolder } from './status-file';

const TICK_MS = 1_000;

function keyOf({ sessionId, pid }: { sessionId: string; pid?: number }): string {
  return `${sessionId}@${pid}`;
}

/** Finds Claude Code's sessions, by their hooks and by their status files. */
export class ClaudeCodeWatcher implements AgentWatcher {
  private readonly sessions = new Map<string, ClaudeSession>();
  /** A status file that is still there must not bring one of these back. */
  private readonly ended = new BoundedMap<string, true>(200);
  private readonly folderWatchers = new Map<string, FSWatcher>();

  constructor(private readonly hub: Hub) {
    this.watchFolder(statusFolder());
    setInterval(() => {
      this.watchFolder(statusFolder());
      for (const [key, session] of this.sessions) {
        if (session.isGone()) this.end(key);
        else session.review();
      }
    }, TICK_MS).unref();
  }

  status(): string {
    return `the plugin is installed, and ${count(this.sessions.size, 'session')} can be seen.`;
  }

  onHook(call: HookCall): void {
    const message = v.parse(HookMessageSchema, call.message);
    const { input, project, configFolder } = message;
    const origin = {
      sessionId: input.session_id,
      // From inside a container, a process id means nothing here.
      pid: message.pid && isRunning(message.pid) ? message.pid : undefined,
      folder: project ?? input.cwd,
      statusFolder: statusFolder(configFolder),
    };
    const key = keyOf({ sessionId: input.session_id, pid: message.pid });
    if (input.hook_event_name === 'SessionEnd') {
      call.reply();
      this.end(key);
      return;
    }
    this.ended.delete(key);
    (this.sessions.get(key) ?? this.add(key, origin)).onHook(message, call);
    this.watchFolder(origin.statusFolder);
  }

  private add(key: string, origin: SessionOrigin): ClaudeSession {
    // One conversation can be resumed in two terminals.
    const isTaken = [...this.sessions.values()].some(({ id }) => id === origin.sessionId);
    const session = new ClaudeSession(this.hub, isTaken ? key : origin.sessionId, origin);
    this.sessions.set(key, session);
    return session;
  }

  private end(key: string): void {
    this.sessions.get(key)?.close();
    this.sessions.delete(key);
    this.ended.set(key, true);
  }

  private watchFolder(folder: string): void {
    if (this.folderWatchers.has(folder) || !existsSync(folder) || !hasPluginFiles()) return;
    const watcher = watch(folder, { persistent: false }, () => this.readFolder(folder));
    this.folderWatchers.set(
      folder,
      watcher.on('error', () => this.folderWatchers.delete(folder)),
    );
    this.readFolder(folder);
  }

  private readFolder(folder: string): void {
    for (const status of runningStatuses(folder)) {
      const key = keyOf(status);
      const origin = { ...status, folder: status.cwd, statusFolder: folder };
      const isNew = !this.sessions.has(key) && !this.ended.has(key) && hasPluginFiles();
      (isNew ? this.add(key, origin) : this.sessions.get(key))?.onStatus(status);
    }
  }
}
