import { type Browser, browser } from 'wxt/browser';

type Tab = Browser.tabs.Tab;

/** An injection into any other tab throws, or hangs and fires late. A private tab has other cookies. */
export function takesScripts(tab: Tab): tab is Tab & { id: number; url: string } {
  const frozen = 'frozen' in tab && tab.frozen === true;
  const ready = tab.status === 'complete' && !tab.discarded && !frozen && !tab.incognito;
  return ready && tab.id !== undefined && tab.url !== undefined;
}

/** Runs a self-contained function in a tab. Undefined if that fails or takes too long. */
export async function inject<Args extends unknown[], Result>(
  tabId: number,
  timeoutMs: number,
  func: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result> | undefined> {
  const injection = browser.scripting.executeScript({ target: { tabId }, func, args }).then(
    ([frame]) => (frame?.result ?? undefined) as Awaited<Result> | undefined,
    () => undefined,
  );
  return Promise.race([
    injection,
    new Promise<undefined>((resolve) => setTimeout(resolve, timeoutMs)),
  ]);
}
