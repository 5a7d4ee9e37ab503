import type { Notice } from '@/lib/engine/driver';
import type { PairedBrowser } from '@/lib/protocol/relay';

/** Long enough for a browser that was closed meanwhile. Each start of a browser repeats a notice. */
const NOTICE_MS = 24 * 3_600_000;

/** Tells of the browsers that were paired lately, and after this one. */
export function pairingNotices(browsers: PairedBrowser[], ownId: string): Notice[] {
  const ownTime = browsers.find(({ id }) => id === ownId)?.pairedAt ?? 0;
  return browsers
    .filter(({ pairedAt }) => pairedAt > Math.max(ownTime, Date.now() - NOTICE_MS))
    .map(({ id, name }) => ({
      id,
      text: `Another browser (${name}) was paired with the relay. If that was not you, run “session-companion revoke ${id}”.`,
    }));
}
