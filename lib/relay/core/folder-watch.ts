import { existsSync, type FSWatcher, watch } from 'node:fs';

const POLL_MS = 500;

const refused = new Set<FolderWatch>();

/** The system refuses some watch, as when the user's inotify watches are used up. */
export function isPolling(): boolean {
  return refused.size > 0;
}

/**
 * Reports the name of each entry of a folder that changes, or no name if any may have. The folder
 * may be missing, come and go. Where the system refuses a watch, it reports twice a second.
 */
export class FolderWatch {
  private watcher?: FSWatcher;
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly folder: string,
    private readonly onChange: (name?: string) => void,
  ) {
    this.start();
  }

  close(): void {
    this.watcher?.close();
    clearTimeout(this.retry);
    refused.delete(this);
  }

  private start(): void {
    try {
      this.watcher = watch(this.folder, { persistent: false }, (type, name) => {
        // A watch on a deleted folder stays silent, even once the folder is back.
        if (type === 'rename' && !existsSync(this.folder)) this.startLater();
        this.onChange(name ?? undefined);
      }).on('error', () => this.startLater());
      refused.delete(this);
    } catch (error) {
      this.startLater();
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') refused.add(this);
    }
  }

  private startLater(): void {
    this.close();
    this.retry = setTimeout(() => {
      this.start();
      if (existsSync(this.folder)) this.onChange();
    }, POLL_MS).unref();
  }
}
