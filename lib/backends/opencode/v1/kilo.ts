// All that sets Kilo apart from OpenCode 1, of which it is a fork. Its own fields have no published types.
import { asRecord } from '@/lib/model/json';
import type { Program } from './program';

export const KILO: Program = {
  agent: 'Kilo',
  servesSessionPages: false,
  releasesOtherSessions: true,
  ignoredAnswer: 'Kilo ignored this answer. Give it in Kilo’s own window.',
  grantReach: () =>
    'in every project, permanently: Kilo saves the rule in its global configuration',
};

/** The user name that its server expects unless told otherwise. */
export const KILO_USER = 'kilo';

/** Its own events, each with one sentence and perhaps the property that it is about. */
export const KILO_NOTICES: [type: string, [summary: string, subject?: string]][] = [
  ['global.config.updated', ['The global configuration changed']],
  ['session.turn.open', ['A turn began']],
  ['session.turn.close', ['The turn closed', 'reason']],
  ['session.drain.interrupted', ['The session was interrupted']],
  ['session.network.asked', ['The session waits for the network', 'message']],
  ['session.network.restored', ['The network is back']],
  ['session.network.replied', ['The session was told to go on']],
  ['session.network.rejected', ['The session was told to give up']],
];

/** Its health check gives no name, but its configuration folder has one. */
export function isKiloConfig(folder = ''): boolean {
  return /[\\/]kilo$/.test(folder);
}

/** What a request's metadata says of how it may be answered. */
export function kiloLimits(metadata: unknown): { forbidsAlways: boolean; needsPerson: boolean } {
  const { disableAlways, skillShell, sandboxEscalation } = asRecord(metadata);
  return {
    forbidsAlways: Boolean(disableAlways),
    needsPerson: Boolean(skillShell || sandboxEscalation),
  };
}
