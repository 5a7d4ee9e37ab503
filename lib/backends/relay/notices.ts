import type { Notice } from '@/lib/engine/driver';
import { COMMAND, type PairedBrowser } from '@/lib/protocol/relay';
import { version as ownVersion } from '@/package.json';

/** Tells of the browsers that were paired after this one. */
export function pairingNotices(browsers: PairedBrowser[], ownId: string): Notice[] {
  const ownTime = browsers.find(({ id }) => id === ownId)?.pairedAt ?? 0;
  return browsers
    .filter(({ pairedAt }) => pairedAt > ownTime)
    .map(({ id, name, pairedAt }) => ({
      // A browser that pairs again gets a new id, and keeps its time.
      id: `paired-${pairedAt}`,
      text: `Another browser (${name}) was paired with the relay. If that was not you, run “${COMMAND} revoke ${id}”.`,
    }));
}

/** Says which of the two is the older. Only the relay of version 1.1.0 tells no version. */
export function versionNotice(relayVersion = '1.1.0'): Notice | undefined {
  const order = relayVersion.localeCompare(ownVersion, 'en', { numeric: true });
  if (order === 0) return undefined;
  return {
    id: `versions-${relayVersion}-${ownVersion}`,
    text:
      order < 0
        ? `The relay (${relayVersion}) is older than this extension (${ownVersion}). On its machine, run “setup” from the newer package.`
        : `This extension (${ownVersion}) is older than the relay (${relayVersion}). Run “setup” from the newer package, and reload the extension on the browser’s extensions page.`,
  };
}
