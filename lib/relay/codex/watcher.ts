import { existsSync, realpathSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { count } from '@/lib/model/text';
import type { AgentWatcher } from '../agent';
import type { Hub } from '../core/hub';
import { STATE_FOLDER } from '../state/paths';
import type { Profile } from './conversation';
import { DaemonWatch } from './daemon/daemon-watch';
import { dismissalsIn } from './dismissals';
import { OutsideThreads } from './outside-threads';

const REVIEW_MS = 1_000;

interface Watched {
  daemon: DaemonWatch;
  outside: OutsideThreads;
}

function watchProfile(profile: Profile): Watched {
  const daemon: DaemonWatch = new DaemonWatch(profile, (id) => outside.release(id));
  const outside = new OutsideThreads(profile, (id) => daemon.threads?.has(id) ?? false);
  const review = (): Promise<void> =>
    outside.review().catch((error) => console.error(`Could not read Codex's sessions: ${error}`));
  const firstReview = review();
  profile.hub.awaitFirstRead(firstReview);
  void firstReview.then(async () => {
    for (;;) await setTimeout(REVIEW_MS, undefined, { ref: false }).then(review);
  });
  return { daemon, outside };
}

/** Each profile has a daemon of its own, and may have threads that run outside it. */
export class CodexWatcher implements AgentWatcher {
  private readonly watched: Watched[];

  constructor(hub: Hub, profiles: string[]) {
    const dismissals = dismissalsIn(STATE_FOLDER);
    // Two names for one folder would list each thread twice.
    const folders = profiles.map((path) => (existsSync(path) ? realpathSync.native(path) : path));
    this.watched = [...new Set(folders)].map((folder) => watchProfile({ hub, folder, dismissals }));
  }

  status(): string {
    const joined = this.watched.flatMap(({ daemon }) => daemon.threads ?? []);
    const problems = this.watched.flatMap(({ daemon }) => daemon.problem ?? []);
    const seen = joined.reduce((sum, { size }) => sum + size, 0);
    const lines =
      joined.length > 0 ? [`connected, and ${count(seen, 'session')} can be seen.`] : [];
    lines.push(...problems);
    for (const reason of this.watched.flatMap(({ outside }) => outside.reasons()))
      lines.push(`The relay cannot see or answer the approvals of a Codex ${reason}.`);
    return lines.join(' ') || 'its daemon is not running. Start “codex”, and the relay joins it.';
  }
}
