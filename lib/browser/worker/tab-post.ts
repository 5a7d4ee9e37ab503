import { browser } from 'wxt/browser';
import type { TabPost, TabReply } from '@/lib/engine/transport/post';
import { hostPattern } from '@/lib/model/address';
import { REPLY_TIMEOUT_MS } from '@/lib/stream/http';
import { inject, takesScripts } from './inject';

const PROBE_MS = 1_000;
const LOAD_MS = 5_000;
const POST_MS = REPLY_TIMEOUT_MS;
/** Lets the tab's own timeout be the one that fires. */
const MARGIN_MS = 300;

/** One tab per origin serves all the posts under way, so that none closes it under another. */
const leases = new Map<string, { tab: Promise<number | string>; users: number }>();
const ownTabs = new Set<number>();

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Posts JSON from a tab on the URL's own origin. Once this resolves, the post cannot go out. */
export async function postFromTab(post: TabPost, landingPath: string): Promise<TabReply> {
  const { origin } = new URL(post.url);
  const lease = leases.get(origin) ?? {
    tab: findOrOpen(origin, landingPath).catch(
      (error) => `The browser could not find a tab to send from: ${error}`,
    ),
    users: 0,
  };
  leases.set(origin, lease);
  lease.users++;
  const tab = await lease.tab;
  const reply: TabReply =
    typeof tab === 'string' ? { result: 'not-sent', message: tab } : await postIn(tab, post);
  if (--lease.users === 0) {
    leases.delete(origin);
    if (typeof tab === 'number' && ownTabs.has(tab)) void close(tab);
  }
  return reply;
}

async function postIn(tabId: number, post: TabPost): Promise<TabReply> {
  const deadline = Date.now() + POST_MS;
  const reply = await inject(tabId, POST_MS + MARGIN_MS, postFromPage, post, deadline);
  if (reply) return reply;
  // A frozen or loading tab may still run the function. Past the deadline, that sends nothing.
  await pause(deadline - Date.now());
  return { result: 'unknown', message: 'The tab closed or stopped responding while sending.' };
}

/** Runs in the tab, so it can use nothing from this module. */
async function postFromPage({ url, body }: TabPost, deadline: number): Promise<TabReply> {
  const left = deadline - Date.now();
  if (left <= 0) return { result: 'not-sent', message: 'The tab was too slow to respond.' };
  if (self.origin !== new URL(url).origin) {
    return { result: 'not-sent', message: 'The tab moved to another site.' };
  }
  const signal = AbortSignal.timeout(left);
  try {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body,
      signal,
      redirect: 'manual',
    });
    return { result: 'replied', status: response.status, text: await response.text() };
  } catch {
    const message = signal.aborted
      ? 'The server did not reply in time.'
      : 'The connection to the server failed.';
    return { result: 'unknown', message };
  }
}

/** A tab's id, or why there is none. */
async function findOrOpen(origin: string, landingPath: string): Promise<number | string> {
  const tabs = await browser.tabs.query({ url: hostPattern(origin) });
  for (const { id, url } of tabs.filter(takesScripts)) {
    if (!ownTabs.has(id) && new URL(url).origin === origin && (await isOn(id, origin))) return id;
  }

  const opened = await browser.tabs
    .create({ url: origin + landingPath, active: false })
    .catch(() => undefined);
  if (opened?.id === undefined) return 'No browser window is open. Sign in to the server again.';
  ownTabs.add(opened.id);
  if ((await loads(opened.id)) && (await isOn(opened.id, origin))) return opened.id;
  void close(opened.id);
  return `A tab on ${new URL(origin).host} would not load. Is the server running?`;
}

/** Error pages and sandboxed pages have the right URL, but not the right origin. */
async function isOn(tabId: number, origin: string): Promise<boolean> {
  return (await inject(tabId, PROBE_MS, () => self.origin)) === origin;
}

async function loads(tabId: number): Promise<boolean> {
  for (const deadline = Date.now() + LOAD_MS; Date.now() < deadline; await pause(20)) {
    const tab = await browser.tabs.get(tabId).catch(() => undefined);
    if (!tab) return false;
    // Firefox reports a new tab as complete while it is still blank.
    if (takesScripts(tab) && tab.url !== 'about:blank') return true;
  }
  return false;
}

async function close(tabId: number): Promise<void> {
  // The user may have closed it first.
  await browser.tabs.remove(tabId).catch(() => undefined);
  ownTabs.delete(tabId);
}
