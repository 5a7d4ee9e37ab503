import { browser } from 'wxt/browser';
import { hostPattern, originOf } from '@/lib/model/address';
import type { Connection } from '@/lib/model/connection';

function patternsFor(address: string): string[] {
  const origin = originOf(address);
  return origin ? [hostPattern(origin)] : [];
}

/** Must be called within a click, before any `await`. Shows no prompt for a host already granted. */
export function requestHost(address: string): Promise<boolean> {
  return browser.permissions.request({ origins: patternsFor(address) }).catch(() => false);
}

/** Gives back a host's permission once no connection needs it. */
export async function releaseHost(address: string, remaining: Connection[]): Promise<void> {
  const kept = [
    ...browser.runtime.getManifest().host_permissions,
    ...remaining.flatMap(({ url }) => patternsFor(url)),
  ];
  const origins = patternsFor(address).filter((pattern) => !kept.includes(pattern));
  if (origins.length > 0) await browser.permissions.remove({ origins });
}
