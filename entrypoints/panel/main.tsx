import '@/components/ui/base.css';
import { render } from 'preact';
import { Inspector } from '@/components/inspector/inspector';
import { Workbench } from '@/components/inspector/workbench';
import { decoders } from '@/lib/backends/decoders';
import { connectInbox } from '@/lib/browser/page/inbox-client';
import { sessionKey } from '@/lib/model/inbox';
import { followDevtoolsTheme } from './theme';

const bench = new Workbench(decoders, connectInbox({ wantsSessions: true }));
const parameters = new URLSearchParams(location.search);
const [connectionId, sessionId] = [parameters.get('connection'), parameters.get('session')];

followDevtoolsTheme();
bench.choose(connectionId && sessionId !== null ? sessionKey({ connectionId, sessionId }) : '');
render(<Inspector bench={bench} />, document.body);
