import { browser } from 'wxt/browser';

/**
 * Reports whether a person can be looking at this page: it is visible, and the computer has had
 * input in the last minute. A side panel stays visible all night, so visibility alone is no proof.
 */
export function watchPresence(listener: (isLooking: boolean) => void): void {
  let isActive = true;
  const report = (): void => listener(isActive && !document.hidden);
  document.addEventListener('visibilitychange', report);
  browser.idle.onStateChanged.addListener((state) => {
    isActive = state === 'active';
    report();
  });
}
