import { expect, it } from 'vitest';
import { inspect, live, partOf, sessionOf } from '../testing/samples';
import { findProblems } from './problems';
import { totalsOf } from './segments';
import { loggedStatus } from './status';
import { timelineOf } from './timeline';

type Event = [second: number, type: string, fields?: object];

const call = { toolUseId: 'c1', name: 'bash' };
const asking: Event[] = [
  [0, 'session.status_running'],
  [1, 'agent.tool_use', { ...call, input: {}, evaluatedPermission: 'ask' }],
  [1, 'session.status_idle'],
];

const timeAt = (second: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();

async function read(...events: Event[]) {
  const rows = events.map(([second, type, fields], at) =>
    live({ type, seq: at + 1, createdAt: timeAt(second), ...fields }),
  );
  const { index } = await inspect([partOf(sessionOf('noorden'), rows)]);
  return { index, state: loggedStatus([...index.sessions.values()][0]).state };
}

it('takes a Noorden session that idles on a request as waiting', async () => {
  const { index, state } = await read(...asking);
  expect(state).toBe('waiting');
  expect(findProblems(index, () => undefined)).toEqual([]);
  expect((await read(...asking, [2, 'user.interrupt'])).state).toBe('stopped');
  expect((await read(...asking, [2, 'session.status_terminated'])).state).toBe('finished');
});

it('counts its wait toward the person, within one turn', async () => {
  const { index, state } = await read(
    ...asking,
    [26, 'user.tool_confirmation', { ...call, decision: 'allow' }],
    [26, 'session.status_running'],
    [28, 'agent.tool_result', call],
    [29, 'session.status_idle'],
  );
  expect(state).toBe('finished');
  expect(index.items.filter(({ kind }) => kind === 'turn')).toHaveLength(1);
  const [lane] = timelineOf(index, { nowFor: () => undefined, askedAt: () => undefined }).lanes;
  expect(totalsOf(lane?.segments ?? [])).toMatchObject({ model: 2e3, tool: 2e3, person: 25e3 });
});
