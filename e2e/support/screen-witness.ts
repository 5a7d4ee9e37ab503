import type { Page } from '@playwright/test';

/** A word that stands for one line of a request, and that a test can look for on screen. */
export function marker(name: string, line: number): string {
  return `mk${name}n${line}z`;
}

interface Witness {
  look(): void;
  /** By request key, the markers that had been on screen when its answer left the page. */
  seenAtAnswer: Record<string, string[]>;
}

/**
 * Notes which markers are really on screen, by asking the browser what is at each one's place.
 * It shares nothing with the popup's own way of telling.
 */
export async function witnessScreen(page: Page) {
  const witness = await page.evaluateHandle((): Witness => {
    const seen = new Set<string>();
    const seenAtAnswer: Witness['seenAtAnswer'] = {};

    function look(): void {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      for (let node = texts.nextNode(); node; node = texts.nextNode()) {
        if (!node.parentElement?.closest('article, dialog')) continue;
        for (const { 0: word, index } of node.nodeValue?.matchAll(/mk[A-Z]\d*n\d+z/g) ?? []) {
          if (seen.has(word)) continue;
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + 1);
          const { x, y, width, height } = range.getBoundingClientRect();
          const top = document.elementFromPoint(x + width / 2, y + height / 2);
          if (top && top === node.parentElement) seen.add(word);
        }
      }
    }

    new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
    addEventListener('scroll', look, true);
    // A stopped clock that is run forward can turn two pages before the browser reports a scroll.
    setInterval(look, 250);
    addEventListener('call', (event) => {
      look();
      seenAtAnswer[(event as CustomEvent).detail.args[0]] = [...seen];
    });
    look();
    return { look, seenAtAnswer };
  });
  return {
    look: () => witness.evaluate(({ look }) => look()),
    /** The markers of a request that had never been on screen when it was answered. */
    async unseen(waiting: { key: string; request: unknown }): Promise<string[]> {
      const seen = await witness.evaluate((own, key) => own.seenAtAnswer[key], waiting.key);
      const markers = JSON.stringify(waiting.request).match(/mk[A-Z]\d*n\d+z/g) ?? [];
      return markers.filter((word) => !seen?.includes(word));
    },
  };
}
