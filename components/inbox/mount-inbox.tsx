import '../ui/base.css';
import { render } from 'preact';
import { connectInbox } from '@/lib/browser/page/inbox-client';
import { keepFocus } from '../ui/keep-focus';
import { Popup } from './popup';
import { trackWindowSize } from './window-size';

/** Fills the page with the inbox, whether it is the popup, a window or the side panel. */
export function mountInbox({ staysOpen }: { staysOpen: boolean }): void {
  const inbox = connectInbox({ showsRequests: document.hasFocus() });
  trackWindowSize();
  render(<Popup inbox={inbox} staysOpen={staysOpen} />, document.body);
  keepFocus();
}
