import { expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { watchPresence } from './presence';

test('a visible page is looked at only while the computer is in use', () => {
  const page = Object.assign(new EventTarget(), { hidden: false });
  vi.stubGlobal('document', page);
  const listen = vi.spyOn(fakeBrowser.idle.onStateChanged, 'addListener').mockReturnValue();
  const reports: boolean[] = [];
  watchPresence((isLooking) => reports.push(isLooking));
  const [[become]] = listen.mock.calls;
  const hide = (hidden: boolean) =>
    Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange'));
  become('idle');
  hide(false);
  become('active');
  hide(true);
  become('active');
  expect(reports).toEqual([false, false, true, false, false]);
});
