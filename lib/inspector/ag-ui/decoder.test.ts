import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findProblems } from '../analysis/problems';
import { loggedStatus } from '../analysis/status';
import { transcriptOf } from '../analysis/transcript';
import type { EventIndex } from '../events/event-index';
import { indexOf, live, open, RUN } from '../testing/samples';
import { agUi } from './decoder';

const started = (runId: string, more?: object) => ({ type: 'RUN_STARTED', runId, ...more });
const finished = (runId: string, outcome?: object) => ({ type: 'RUN_FINISHED', runId, outcome });
const interrupts = [{ id: 'i1', message: 'Delete it?' }];
const interrupted = [started('r1'), finished('r1', { type: 'interrupt', interrupts })];
const statusOf = (index: EventIndex) => loggedStatus([...index.sessions.values()][0]);
const problemsOf = (index: EventIndex) => findProblems(index, () => undefined);

it('reads chunks that leave out their id, and the retired thinking events', async () => {
  const index = await indexOf('ag-ui', [
    { type: 'THINKING_TEXT_MESSAGE_START' },
    { type: 'THINKING_TEXT_MESSAGE_CONTENT', delta: 'Hm.' },
    { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', delta: 'One ' },
    { type: 'TEXT_MESSAGE_CHUNK', delta: 'two' },
    { type: 'TextMessageChunk', messageId: 'b', delta: 'Three' },
  ]);
  expect(index.items).toMatchObject([
    { text: 'Hm.' },
    { text: 'One two', end: 3 },
    { text: 'Three', end: 4 },
  ]);
  expect(index.faults).toEqual([]);
});

it('keeps an interrupt waiting past the end of its run, until the next run', async () => {
  const index = await indexOf('ag-ui', interrupted);
  expect(statusOf(index)).toMatchObject({ state: 'waiting', reason: 'Delete it?' });
  const silent = await indexOf('ag-ui', [...interrupted, started('r2')]);
  expect([statusOf(silent).state, problemsOf(silent)]).toEqual(['running', []]);
});

it.each([
  [{ status: 'resolved', payload: { approved: false } }, 'denied'],
  [{ status: 'resolved', payload: { approved: true } }, 'allowed'],
  [{ status: 'resolved', payload: 'Blue' }, 'answered'],
  [{ status: 'cancelled' }, 'cancelled'],
])('reads the resume %j as %s', async (answer, resolution) => {
  const input = { resume: [{ interruptId: 'i1', ...answer }] };
  const index = await indexOf('ag-ui', [...interrupted, started('r2', { input })]);
  expect(index.items.filter(({ kind }) => kind === 'request')).toMatchObject([{ resolution }]);
});

it('reads the custom event that older servers interrupt with', async () => {
  const custom = { type: 'CUSTOM', name: 'on_interrupt', value: '{"message":"Go on?"}' };
  const index = await indexOf('ag-ui', [started('r1'), custom, finished('r1')]);
  expect(statusOf(index)).toMatchObject({
    state: 'waiting',
    reason: expect.stringContaining('Go on?'),
  });
});

it('shows a cancelled run as neither success nor failure, and takes a late error', async () => {
  const cancelled = await indexOf('ag-ui', [started('r1'), finished('r1', { type: 'cancelled' })]);
  expect([statusOf(cancelled).state, problemsOf(cancelled)]).toEqual(['stopped', []]);
  const late = await indexOf('ag-ui', [...RUN, { type: 'RUN_ERROR', message: 'Quota' }]);
  expect(statusOf(late)).toMatchObject({ state: 'failed', reason: 'Quota' });
});

it('parts the threads of one file', async () => {
  const other = RUN.map((event) => ('threadId' in event ? { ...event, threadId: 'u' } : event));
  const { inspection } = await open(JSON.stringify([...RUN, ...other]));
  expect([10, 11, 21].map((at) => inspection.table.session(at).title)).toEqual(['t', 'u', 'u']);
});

it('reads a conversation from a snapshot, and repeats nothing that was streamed', async () => {
  const toolCalls = [{ id: 'c1', function: { name: 'run_shell', arguments: '{}' } }];
  const messages = [
    { id: 'u1', role: 'user', content: 'Tidy up' },
    { id: 'm1', role: 'assistant', content: 'Gladly', toolCalls },
    { id: 't1', role: 'tool', toolCallId: 'c1', content: 'removed' },
  ];
  const snapshot = { type: 'MESSAGES_SNAPSHOT', messages };
  expect(transcriptOf((await indexOf('ag-ui', [snapshot])).items)).toMatchObject([
    { label: 'user', text: 'Tidy up' },
    { label: 'assistant', text: 'Gladly' },
    { label: 'run_shell', output: 'removed' },
  ]);
  expect(transcriptOf((await indexOf('ag-ui', [...RUN, snapshot])).items)).toHaveLength(4);
});

it('finds no fault in a resumed run whose first run is not in the file', async () => {
  const input = { resume: [{ interruptId: 'i1', status: 'resolved' }] };
  const result = { type: 'TOOL_CALL_RESULT', toolCallId: 'c1', content: 'Deleted' };
  const index = await indexOf('ag-ui', [started('r2', { input }), result, finished('r2')]);
  expect([statusOf(index).state, problemsOf(index)]).toEqual(['finished', []]);
});

it('describes any event in one line, whatever its fields hold', () => {
  const type = fc.constantFrom(...RUN.map((event) => event.type), 'STATE_DELTA', 'CUSTOM', '');
  const key = fc.constantFrom('delta', 'content', 'input', 'outcome', 'usage', 'name', 'role');
  const property = fc.property(type, fc.dictionary(key, fc.jsonValue()), (type, fields) => {
    expect(agUi.decode(live({ ...fields, type })).summary).toMatch(/^.{0,200}$/);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
