import { asNumber, asRecord, asString } from '@/lib/model/json';
import { tail } from '@/lib/model/text';
import { callKey, usageOf } from './calls';
import type { Envelope } from './envelope';
import { endTurn, setState, takeCall, withdraw } from './progress';
import type { Tracked } from './roster';
import { endingOf } from './turn';
import type { View } from './view';

/** The second engine has no idle event: its turns end with their last step. */
export function takeSecondEngine(
  view: View,
  session: Tracked,
  { type, properties }: Envelope,
): void {
  const key = callKey(properties.assistantMessageID, properties.callID);
  switch (type.slice('session.next.'.length)) {
    case 'prompted':
    case 'step.started':
      session.engine = 'v2';
      setState(view, session, 'running');
      return;
    case 'retried':
      setState(view, session, 'retrying', endingOf(properties.error).trouble);
      return;
    case 'text.ended':
      session.lastMessage = tail(asString(properties.text) ?? '');
      return;
    case 'tool.called':
      takeCall(view, session, key, {
        tool: asString(properties.tool) ?? 'tool',
        input: asRecord(properties.input),
      });
      return;
    case 'tool.success':
      withdraw(view, session, key);
      return;
    case 'tool.failed':
      withdraw(view, session, key);
      if (endingOf(properties.error).state === 'stopped') setState(view, session, 'stopped');
      return;
    case 'step.failed':
      endTurn(view, session, endingOf(properties.error));
      return;
    case 'step.ended': {
      const { input = 0, output = 0, cost = 0 } = session.usage ?? {};
      const step = usageOf(properties);
      session.usage = {
        input: input + (step?.input ?? 0),
        output: output + (step?.output ?? 0),
        cost: cost + (asNumber(properties.cost) ?? 0) || undefined,
      };
      if (properties.finish !== 'tool-calls') setState(view, session, 'finished');
    }
  }
}
