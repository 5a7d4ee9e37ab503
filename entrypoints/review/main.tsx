import '@/components/ui/base.css';
import { render } from 'preact';
import { ReviewPage } from '@/components/turns/review-tab/review-page';
import { keepFocus } from '@/components/ui/keep-focus';
import { connectInbox } from '@/lib/browser/page/inbox-client';

const turnKey = new URLSearchParams(location.search).get('turn') ?? '';
render(<ReviewPage inbox={connectInbox()} turnKey={turnKey} />, document.body);
keepFocus();
