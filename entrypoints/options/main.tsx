import '@/components/ui/base.css';
import { render } from 'preact';
import { OptionsPage } from '@/components/settings/options-page';
import { keepFocus } from '@/components/ui/keep-focus';
import { manifests } from '@/lib/backends/manifests';
import { connectInbox } from '@/lib/browser/page/inbox-client';

render(<OptionsPage inbox={connectInbox()} manifests={manifests} />, document.body);
keepFocus();
