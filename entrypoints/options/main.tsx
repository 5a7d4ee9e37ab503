import '@/components/ui/base.css';
import { render } from 'preact';
import { OptionsPage } from '@/components/settings/options-page';
import { keepFocus } from '@/components/ui/keep-focus';
import { backends } from '@/lib/backends';
import { connectInbox } from '@/lib/browser/page/inbox-client';

const manifests = new Map([...backends].map(([kind, { manifest }]) => [kind, manifest]));
render(<OptionsPage inbox={connectInbox()} manifests={manifests} />, document.body);
keepFocus();
