import { browser } from 'wxt/browser';
import type { SessionRef } from '@/lib/model/session';

/** Events that a failed write lost. They are counted outside the log, which could not take the news. */
export interface Unstored extends SessionRef {
  events: number;
}

const KEY = 'unstored-events';

export async function readUnstored(): Promise<Unstored[]> {
  return ((await browser.storage.session.get(KEY))[KEY] as Unstored[] | undefined) ?? [];
}

export function saveUnstored(unstored: Unstored[]): Promise<void> {
  return browser.storage.session.set({ [KEY]: unstored });
}
