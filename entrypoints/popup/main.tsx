import '@/components/ui/base.css';
import { render } from 'preact';
import { Popup } from '@/components/inbox/popup';
import { keepFocus } from '@/components/ui/keep-focus';
import { connectInbox } from '@/lib/browser/page/inbox-client';

const inbox = connectInbox({ showsRequests: document.hasFocus() });
render(<Popup inbox={inbox} isWindow={location.search === '?window'} />, document.body);
keepFocus();
