import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { count } from '@/lib/model/text';
import type { AgentWatcher, HookCall } from '../agent';
import { FolderWatch } from '../core/folder-watch';
import type { Hub } from '../core/hub';
import { watchProcess } from '../core/process-watch';
import { isRunning } from '../platform/process';
import { HookMessageSchema } from './hook-message';
import { hasPluginFiles } from './plugin/files';
import { ClaudeSession, type SessionOrigin } from './session';
import { isLive, pidOf, readStatus, statusFolder, statusPids } from './status-file';
import { serveMods } from './steering/mod-server';

interface Watched {
  session: ClaudeSession;
  /** The conversation that its status file named last, which can lag behind its hooks. */
  listedId?: string;
  stopWatching?(): void;
}

/** Finds Claude Code's sessions, by their hooks and by their status files. */
export class ClaudeCodeWatcher implements AgentWatcher {
  /** By process id, or else by session id. */
  private readonly watched = new Map<number | string, Watched>();
  private readonly folders = new Map<string, FolderWatch>();

  constructor(
    private readonly hub: Hub,
    profiles: string[],
  ) {
    for (const profile of profiles) this.watchProfile(profile);
    hub.awaitFirstRead(this.dialogsCounted());
    serveMods((sessionId) => this.sessionsOf(sessionId)).catch(console.error);
  }

  status(): string {
    return `the plugin is installed, and ${count(this.watched.size, 'session')} can be seen.`;
  }

  onHook(call: HookCall): void {
    const message = v.parse(HookMessageSchema, call.message);
    const { input, profile, isAttended, terminal } = message;
    const { session_id: sessionId, hook_event_name: event } = input;
    const key = message.pid ?? sessionId;
    let session = this.watched.get(key)?.session;
    if (event === 'SessionEnd') {
      call.reply();
      // After /clear and /resume the process goes on, with the conversation that starts next.
      const goesOn = message.pid !== undefined && ['clear', 'resume'].includes(input.reason ?? '');
      if (session?.sessionId === sessionId && !goesOn) this.end(key);
      return;
    }
    const pid = message.pid && isRunning(message.pid) ? message.pid : undefined;
    const folder = message.project ?? input.cwd;
    session ??= this.add(key, { sessionId, pid, profile, folder, isAttended, terminal }).session;
    if (input.agent_id === undefined) session.switchTo(sessionId);
    session.onHook(message, call);
    this.watchProfile(profile);
  }

  private sessionsOf(sessionId: string): ClaudeSession[] {
    return [...this.watched.values()]
      .map(({ session }) => session)
      .filter((session) => session.sessionId === sessionId);
  }

  /** The hooks of dialogs that were open before this relay started call again within moments. */
  private async dialogsCounted(): Promise<void> {
    while ([...this.watched.values()].some(({ session }) => !session.dialogs.isCounted))
      await sleep(50, undefined, { ref: false });
  }

  private add(key: number | string, origin: SessionOrigin): Watched {
    // One conversation can be resumed in two terminals.
    const idFor = (id: string): string => (this.hub.session(id) ? `${id}@${key}` : id);
    const watched = {
      session: new ClaudeSession(this.hub, origin, idFor),
      stopWatching: origin.pid ? watchProcess(origin.pid, () => this.end(key)) : undefined,
    };
    this.watched.set(key, watched);
    return watched;
  }

  private end(key: number | string): void {
    const watched = this.watched.get(key);
    this.watched.delete(key);
    watched?.stopWatching?.();
    watched?.session.close();
  }

  private watchProfile(profile: string): void {
    if (this.folders.has(profile)) return;
    const onChange = (file?: string): void => {
      for (const pid of file ? [pidOf(file)] : statusPids(profile))
        if (pid) this.onStatusFile(profile, pid);
    };
    this.folders.set(profile, new FolderWatch(statusFolder(profile), onChange));
    onChange();
  }

  private onStatusFile(profile: string, pid: number): void {
    const status = readStatus(profile, pid);
    if (status?.pid !== pid) return;
    const { sessionId, cwd: folder, entrypoint } = status;
    let watched = this.watched.get(pid);
    if (!watched) {
      if (!hasPluginFiles() || !isLive(status)) return;
      const isAttended = !entrypoint?.startsWith('sdk');
      watched = this.add(pid, { sessionId, pid, profile, folder, isAttended });
    }
    if ((watched.listedId ?? sessionId) !== sessionId) watched.session.switchTo(sessionId);
    watched.listedId = sessionId;
    watched.session.onStatus(status);
  }
}
