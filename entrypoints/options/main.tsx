import '@/components/ui/base.css';
import { render } from 'preact';
import { OptionsPage } from '@/components/settings/options-page';
import { keepFocus } from '@/components/ui/keep-focus';
import { backends } from '@/lib/backends';
import { connectInbox } from '@/lib/browser/inbox-client';

const profiles = new Map([...backends].map(([kind, { profile }]) => [kind, profile]));
render(<OptionsPage inbox={connectInbox()} profiles={profiles} />, document.body);
keepFocus();
