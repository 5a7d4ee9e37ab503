import { asRecord, asString } from '@/lib/model/json';
import { isActive } from '@/lib/model/session';
import { oneLine, tail } from '@/lib/model/text';
import { callKey, callOf, hasEnded } from './calls';
import type { Envelope } from './envelope';
import { endTurn, setState, takeCall, withdraw } from './progress';
import type { Tracked } from './roster';
import { type Ending, endingOf } from './turn';
import type { View } from './view';

export function takeFirstEngine(
  view: View,
  session: Tracked,
  { type, properties }: Envelope,
): void {
  if (type === 'message.part.delta' && properties.partID === session.speaking) {
    session.lastMessage = tail((session.lastMessage ?? '') + (asString(properties.delta) ?? ''));
  } else if (type === 'message.part.updated') {
    const part = asRecord(properties.part);
    const key = callKey(part.messageID, part.callID);
    if (part.type === 'tool' && hasEnded(asRecord(part.state))) withdraw(view, session, key);
    else if (part.type === 'tool' && isActive(session.state))
      takeCall(view, session, key, callOf(part));
    // Only the assistant's text is timed.
    else if (part.type === 'text' && part.time) {
      session.speaking = asString(part.id);
      session.lastMessage = tail(asString(part.text) ?? '');
    }
  } else if (type === 'session.error') {
    // Some errors are survived, so only the idle status that may follow ends the turn.
    const ending = endingOf(properties.error);
    if (ending.state === 'stopped') endTurn(view, session, ending);
    else session.trouble = ending.trouble;
  } else if (type === 'session.status' || type === 'session.idle') {
    const { type: status = 'idle', message } = asRecord(properties.status);
    if (status !== 'idle') session.engine = 'v1';
    if (status === 'retry')
      setState(view, session, 'retrying', oneLine(asString(message) ?? '', 300));
    else if (status !== 'idle') setState(view, session, 'running');
    else if (session.engine !== 'v2') endTurn(view, session, endingAtIdle(session));
  }
}

function endingAtIdle({ state, trouble }: Tracked): Ending {
  if (state === 'stopped' || state === 'interrupted') return { state };
  return trouble ? { state: 'failed', trouble } : { state: 'finished' };
}
