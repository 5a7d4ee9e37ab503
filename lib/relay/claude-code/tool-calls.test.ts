import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolCalls } from './tool-calls';

const input = { command: 'make' };

test('the late rows of one call never end the request of the same call made again', () => {
  const places = fc.tuple(fc.nat(1), fc.nat(3));
  fc.assert(
    fc.property(fc.boolean(), places, (isAllowed, [first, second]) => {
      const outcomes = new Map<string, string | undefined>();
      const calls = new ToolCalls((id, resolution) => outcomes.set(id, resolution));
      const content = isAllowed ? 'Made' : 'No. The tool use was rejected';
      const ask = (id: string) => () => {
        const call = calls.asking({ tool_name: 'Bash', tool_input: input } as never);
        call.request = { id, kind: 'approval' };
      };
      const steps: (() => unknown)[] = [
        () => calls.onUse({ id: 'first', name: 'Bash', input }),
        () => calls.onResult({ tool_use_id: 'first', content, is_error: !isAllowed }, {}, 's'),
        () => calls.onUse({ id: 'second', name: 'Bash', input }),
      ];
      steps.splice(Math.max(first, second), 0, ask('ask again'));
      steps.splice(first, 0, ask('ask'));
      for (const step of steps) step();
      expect([...outcomes]).toEqual([['ask', isAllowed ? 'allowed' : 'denied']]);
    }),
    { seed: 1 },
  );
});
