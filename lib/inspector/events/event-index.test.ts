import { describe, expect, it } from 'vitest';
import { findProblems, type RequestState } from '../analysis/problems';
import { changesToShow, excerptOf, transcriptOf } from '../analysis/transcript';
import { parseTerms } from '../filter/query';
import { textPattern } from '../filter/text-pattern';
import { indexOf, RUN } from '../testing/samples';
import { end, event, GAP, play, start, whole } from '../testing/scripted';
import type { EventIndex } from './event-index';
import { relatedEvents } from './related';

function problemsOf(index: EventIndex, state?: RequestState): Record<string, number[]> {
  return Object.fromEntries(findProblems(index, () => state).map((g) => [g.title, g.indexes]));
}

const started = { type: 'RunStarted', runId: 'r1' };
const finished = { type: 'RunFinished', runId: 'r1' };
const asked = { type: 'ApprovalRequested', requestId: 'q1', azione: { tipo: 'shell' } };
const allowed = { type: 'ApprovalResolved', requestId: 'q1', approvato: true };
const result = { type: 'ToolCallResult', toolCallId: 'c1', content: 'ok' };

describe('the transcript', () => {
  it('puts messages and calls together from their deltas, and is searched across them', async () => {
    const entries = transcriptOf((await indexOf('ag-ui', RUN)).items);
    expect(entries).toMatchObject([
      { kind: 'message', label: 'assistant', text: 'Perché no? 🙂' },
      { kind: 'tool', text: '{"command":"rm -rf /tmp/build"}', output: 'removed' },
      { kind: 'ending', turn: { ending: 'finished', usage: { input: 12, output: 3 } } },
    ]);
    const found = entries.map((item) => excerptOf(item, textPattern('-rf /tmp'))?.[1]);
    expect(found).toEqual([undefined, '-rf /tmp', undefined]);
  });

  it('still ties a cut event to its call', async () => {
    const cut = { origin: 'live', data: JSON.stringify(result).slice(0, -3), cutFrom: 9e6 };
    const index = await indexOf('talos', [{ type: 'ToolCallStart', toolCallId: 'c1' }, cut]);
    expect(index.items).toMatchObject([{ output: 'o', end: 1 }]);
    expect(index.faults).toEqual([]);
  });

  it('shows a change once, though only the request or both it and the call hold it', async () => {
    const change = (path: string) => ({ type: 'patch' as const, path, patch: '' });
    const { index } = await play([
      [
        start(1, 'tool', 'c'),
        event(2, {
          steps: [{ kind: 'request', id: 'q', action: 'start', callId: 'c' }],
          changes: [change('a'), change('b')],
        }),
        event(3, {
          steps: [{ kind: 'tool', id: 'c', action: 'end' }],
          changes: [change('a'), change('c')],
        }),
        event(4, { changes: [change('d')] }),
      ],
    ]);
    const paths = transcriptOf(index.items).map((item) => changesToShow(item).map((c) => c.path));
    expect(paths).toEqual([['c'], ['a', 'b'], ['d']]);
  });

  it('marks reverted turns as undone, until they are restored', async () => {
    const turn = (id: string) => [
      whole(1, 'message', `prompt ${id}`, { label: 'user', text: id }),
      start(1, 'turn', id),
      end(1, 'turn', id),
    ];
    const undone = async (...events: ReturnType<typeof turn>) => {
      const { index } = await play([[...turn('a'), ...turn('b'), ...events]]);
      return index.items.flatMap(({ isUndone, text }) => (isUndone && text) || []);
    };
    const revert = (revertedFrom: string | null) => event(2, { revertedFrom });
    expect(await undone(revert('b'))).toEqual(['b']);
    expect(await undone(revert('b'), revert('prompt a'))).toEqual(['a', 'b']);
    expect(await undone(revert('a'), revert(null))).toEqual([]);
    const commit = event(3, { commitsRevert: true });
    expect(await undone(revert('b'), commit, revert(null), ...turn('c'))).toEqual(['b']);
  });
});

describe('problems', () => {
  it('are found, each by its rule', async () => {
    const index = await indexOf('talos', [
      started,
      { origin: 'live', data: '<html>' },
      { type: 'Novelty' },
      { type: 'TextMessageContent', messageId: 'm', delta: 'a' },
      { type: 'TextMessageContent', messageId: 'm', delta: 'b' },
      result,
      asked,
      { origin: 'reply', name: '502', data: '' },
      { type: 'RunError', message: '401' },
    ]);
    expect(problemsOf(index)).toEqual({
      'Frames that are not JSON': [1],
      'Events of an unknown type': [2],
      'Content without a start': [3],
      'Results without a call': [5],
      'Requests never resolved': [6],
      'Posts that the server did not take': [7],
      'Turns that failed': [8],
    });
  });

  it('include an event too deep to describe, which stops nothing', async () => {
    const data = `{"type":"CUSTOM","name":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
    const index = await indexOf('ag-ui', [{ origin: 'live', data }, ...RUN]);
    expect(problemsOf(index)).toEqual({ 'Events of an unknown type': [0] });
    expect(transcriptOf(index.items)).toHaveLength(3);
  });

  it('leave out a request while it may be waiting', async () => {
    const open = await indexOf('talos', [started, asked]);
    expect(problemsOf(open)).toEqual({});
    expect(problemsOf(open, 'gone')).toEqual({ 'Requests never resolved': [1] });
    expect(problemsOf(await indexOf('talos', [started, asked, finished]), 'waiting')).toEqual({});
  });

  it('do not blame the server for a start that was evicted', async () => {
    const events = [result, started, { ...result, toolCallId: 'c2' }];
    const index = await indexOf('talos', events, { evicted: 9 });
    expect(problemsOf(index)).toEqual({ 'Results without a call': [2] });
  });

  it('are not concluded across a gap', async () => {
    const index = await indexOf('talos', [started, asked, GAP, result, finished]);
    expect(problemsOf(index, 'gone')).toEqual({});
    const cutShort = await indexOf('talos', [started, asked], { endsInGap: true });
    expect(problemsOf(cutShort, 'gone')).toEqual({});
  });
});

it('links a request with our answer, the reply and the resolution', async () => {
  const index = await indexOf('talos', [
    asked,
    { origin: 'sent', name: 'POST /approve', data: '{"requestId":"q1"}' },
    allowed,
    { origin: 'reply', name: '200', data: '{}' },
  ]);
  const links = (at: number) => relatedEvents(index, at).map((to) => `${to.label} ${to.index}`);
  expect(links(0)).toEqual(['answer 1', 'resolution 2']);
  expect(links(1)).toEqual(['request 0', 'reply 3', 'resolution 2']);
  expect(links(3)).toEqual(['request 0', 'post 1', 'resolution 2']);
});

it('tells heartbeats from the rest, so that they can be hidden', async () => {
  const inspection = await play([[event(1, { isHeartbeat: true }), event(2, {})]]);
  inspection.filter({ ...parseTerms(''), hidesHeartbeats: true });
  await inspection.settled();
  expect([inspection.rows.length, inspection.rows.first(0)]).toEqual([1, 1]);
});
