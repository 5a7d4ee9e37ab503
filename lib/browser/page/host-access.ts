import { browser } from 'wxt/browser';
import { hostPattern, isExposed, originOf } from '@/lib/model/address';
import { readSettings } from '@/lib/storage/settings';

function patternsFor(address: string): string[] {
  const origin = originOf(address);
  return origin ? [hostPattern(origin)] : [];
}

/** Why this browser takes no new connection to the address. Mozilla requires encryption. */
export function addressRefusal(address: string): string | undefined {
  return import.meta.env.FIREFOX && isExposed(address)
    ? 'In Firefox, a server on another machine needs an https address. Use https, or a tunnel to 127.0.0.1.'
    : undefined;
}

/**
 * Must be called within a click, before any `await`. Shows no prompt for a host already granted.
 * Resolves to what went wrong, or to nothing.
 */
export async function requestHost(address: string): Promise<string | undefined> {
  const origins = patternsFor(address);
  if (await browser.permissions.request({ origins }).catch(() => false)) return undefined;
  return `The browser’s permission for ${URL.parse(address)?.hostname} was refused. Try again, and choose Allow.`;
}

/** The patterns of single hosts that were granted and that no connection needs. */
export async function unusedHosts(): Promise<string[]> {
  const { settings, problem } = await readSettings();
  if (problem) return [];
  const { origins = [] } = await browser.permissions.getAll();
  const needed = [
    ...browser.runtime.getManifest().host_permissions,
    ...settings.connections.flatMap(({ url }) => patternsFor(url)),
  ];
  // A wider grant was made in the browser's own settings, and connections may depend on it.
  return origins.filter(
    (origin) => /^https?:\/\/[^*]+\/\*$/.test(origin) && !needed.includes(origin),
  );
}

export async function releaseUnusedHosts(): Promise<void> {
  const origins = await unusedHosts();
  if (origins.length > 0) await browser.permissions.remove({ origins });
}
