import '../ui/base.css';
import { computed, signal } from '@preact/signals';
import { render } from 'preact';
import { connectInbox } from '@/lib/browser/page/inbox-client';
import { watchPresence } from '@/lib/browser/page/presence';
import { keepFocus } from '../ui/keep-focus';
import { Popup } from './popup';
import { trackWindowSize } from './window-size';

/** Fills the page with the inbox, whether it is the popup, a window or the side panel. */
export function mountInbox({ staysOpen }: { staysOpen: boolean }): void {
  const inbox = connectInbox({ showsRequests: document.hasFocus(), isLooking: !document.hidden });
  watchPresence((isLooking) => inbox.declare({ isLooking }));
  // Once wide, it stays so: a popup that shrank would move the last card under the pointer.
  const isWide = signal(false);
  const hasSeveral = computed(() => inbox.waiting.value.length + inbox.turns.value.length > 1);
  hasSeveral.subscribe((several) => {
    if (several) isWide.value = true;
  });
  trackWindowSize(isWide);
  render(<Popup inbox={inbox} isWide={isWide} staysOpen={staysOpen} />, document.body);
  keepFocus();
}
