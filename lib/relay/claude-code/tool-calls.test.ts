import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolCalls } from './tool-calls';

const call = { tool_name: 'Bash', tool_input: { command: 'make' } };

function eventsOf(tool_use_id: string, isAllowed: boolean): object[] {
  const tool_response = isAllowed ? 'Made' : 'No. The tool use was rejected';
  const batch = {
    hook_event_name: 'PostToolBatch',
    tool_calls: [{ ...call, tool_use_id, tool_response }],
  };
  const post = { hook_event_name: 'PostToolUse', ...call, tool_use_id, tool_response };
  return isAllowed ? [post, batch] : [batch];
}

test('the late events of one call never end the request of the same call made again', () => {
  const pre = (tool_use_id: string) => ({ hook_event_name: 'PreToolUse', ...call, tool_use_id });
  const orders = fc.boolean().chain((isAllowed) => {
    const events = [...eventsOf('first', isAllowed), pre('second'), 'ask again'];
    return fc.tuple(
      fc.constant(isAllowed),
      fc.boolean(),
      fc.shuffledSubarray(events, { minLength: events.length }),
    );
  });
  fc.assert(
    fc.property(orders, ([isAllowed, asksFirst, later]) => {
      const outcomes = new Map<string, string | undefined>();
      const calls = new ToolCalls((id, resolution) =>
        outcomes.set(id, resolution ?? outcomes.get(id)),
      );
      for (const event of [
        ...(asksFirst ? ['ask', pre('first')] : [pre('first'), 'ask']),
        ...later,
      ]) {
        if (typeof event === 'string')
          calls.asking(call as never).request = { id: event, kind: 'approval' };
        else calls.describe(event as never);
      }
      expect([...outcomes]).toEqual([['ask', isAllowed ? 'allowed' : 'denied']]);
    }),
    { seed: 1 },
  );
});
