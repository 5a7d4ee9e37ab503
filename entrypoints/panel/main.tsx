import '@/components/ui/base.css';
import { render } from 'preact';
import { Inspector } from '@/components/inspector/inspector';
import { fetchHistory } from '@/components/inspector/state/fetch-history';
import { InspectorStore } from '@/components/inspector/state/inspector-store';
import { isView } from '@/components/inspector/state/navigation';
import { decoders } from '@/lib/backends/decoders';
import { connectInbox } from '@/lib/browser/page/inbox-client';
import { sessionKey } from '@/lib/model/inbox';
import { followDevtoolsTheme } from './theme';

const store = new InspectorStore(decoders, connectInbox({ wantsSessions: true }));
const parameters = new URLSearchParams(location.search);
const [connectionId, sessionId] = [parameters.get('connection'), parameters.get('session')];
const view = parameters.get('view');

followDevtoolsTheme();
store.choose(connectionId && sessionId !== null ? sessionKey({ connectionId, sessionId }) : '');
if (isView(view)) store.navigation.view.value = view;
fetchHistory(store);
render(<Inspector store={store} />, document.body);
