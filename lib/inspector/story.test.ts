import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { agUi } from './ag-ui';
import type { Source } from './event-table';
import { findProblems, type Standing } from './problems';
import { relatedEvents } from './related';
import type { Story } from './story';
import { inspect, live, partOf, RUN, sourceOf } from './testing/samples';
import { lanesOf, totalOf } from './timeline';
import { transcriptOf } from './transcript';

async function storyOf(kind: string, events: object[], more?: Partial<Source>): Promise<Story> {
  const logged = events.map((each) => ('origin' in each ? (each as LoggedEvent) : live(each)));
  return (await inspect([partOf(sourceOf(kind, more), logged)])).story;
}

function problemsOf(story: Story, standing?: Standing): Record<string, number[]> {
  return Object.fromEntries(findProblems(story, () => standing).map((g) => [g.title, g.indexes]));
}

const started = { type: 'RunStarted', runId: 'r1' };
const finished = { type: 'RunFinished', runId: 'r1' };
const asked = { type: 'ApprovalRequested', requestId: 'q1', azione: { tipo: 'shell' } };
const allowed = { type: 'ApprovalResolved', requestId: 'q1', approvato: true };
const result = { type: 'ToolCallResult', toolCallId: 'c1', content: 'ok' };

describe('the transcript', () => {
  it('puts messages and calls together from their deltas', async () => {
    expect(transcriptOf((await storyOf('ag-ui', RUN)).items)).toMatchObject([
      { kind: 'turn', output: 'Finished', usage: { input: 12, output: 3 } },
      { kind: 'message', label: 'assistant', text: 'Perché no? 🙂' },
      { kind: 'tool', text: '{"command":"rm -rf /tmp/build"}', output: 'removed' },
    ]);
  });

  it('reads chunks that leave out their id, and the retired thinking events', async () => {
    const story = await storyOf('ag-ui', [
      { type: 'THINKING_TEXT_MESSAGE_START' },
      { type: 'THINKING_TEXT_MESSAGE_CONTENT', delta: 'Hm.' },
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', delta: 'One ' },
      { type: 'TEXT_MESSAGE_CHUNK', delta: 'two' },
      { type: 'TextMessageChunk', messageId: 'b', delta: 'Three' },
    ]);
    expect(story.items.map(({ text }) => text)).toEqual(['Hm.', 'One two', 'Three']);
    expect(story.faults).toEqual([]);
  });

  it('still ties a cut event to its call', async () => {
    const cut = { origin: 'live', data: JSON.stringify(result).slice(0, -3), cutFrom: 9e6 };
    const story = await storyOf('talos', [{ type: 'ToolCallStart', toolCallId: 'c1' }, cut]);
    expect(story.items).toMatchObject([{ output: 'o', end: 1 }]);
    expect(story.faults).toEqual([]);
  });
});

describe('problems', () => {
  it('are found, each by its rule', async () => {
    const story = await storyOf('talos', [
      started,
      { origin: 'live', data: '<html>' },
      { type: 'Novelty' },
      { type: 'TextMessageContent', messageId: 'm', delta: 'a' },
      { type: 'TextMessageContent', messageId: 'm', delta: 'b' },
      result,
      asked,
      finished,
    ]);
    expect(problemsOf(story)).toEqual({
      'Frames that are not JSON': [1],
      'Events of an unknown type': [2],
      'Content without a start': [3],
      'Results without a call': [5],
      'Requests never resolved': [6],
    });
  });

  it('include an event too deep to describe, which stops nothing', async () => {
    const data = `{"type":"CUSTOM","name":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
    const story = await storyOf('ag-ui', [{ origin: 'live', data }, ...RUN]);
    expect(problemsOf(story)).toEqual({ 'Events of an unknown type': [0] });
    expect(story.items).toHaveLength(3);
  });

  it('leave out a request while it may be waiting', async () => {
    const open = await storyOf('talos', [started, asked]);
    expect(problemsOf(open)).toEqual({});
    expect(problemsOf(open, 'gone')).toEqual({ 'Requests never resolved': [1] });
    expect(problemsOf(await storyOf('talos', [started, asked, finished]), 'waiting')).toEqual({});
  });

  it('do not blame the server for a start that was evicted', async () => {
    const story = await storyOf('talos', [result, started, { ...result, toolCallId: 'c2' }], {
      evicted: 9,
    });
    expect(problemsOf(story)).toEqual({ 'Results without a call': [2] });
  });

  it('keep an interrupt open past the end of the run that raised it', async () => {
    const outcome = { type: 'interrupt', interrupts: [{ id: 'i1', message: 'Delete it?' }] };
    const raised = [RUN[0] ?? {}, { type: 'RUN_FINISHED', runId: 'r1', outcome }];
    expect((await storyOf('ag-ui', raised)).open).toMatchObject([{ label: 'Delete it?' }]);
    const input = { resume: [{ interruptId: 'i1', status: 'resolved' }] };
    const resumed = await storyOf('ag-ui', [
      ...raised,
      { type: 'RUN_STARTED', runId: 'r2', input },
    ]);
    expect(resumed.requests).toMatchObject([{ output: 'resolved', end: 2 }]);
    const silent = await storyOf('ag-ui', [...raised, { type: 'RUN_STARTED', runId: 'r2' }]);
    expect(problemsOf(silent)).toEqual({});
  });
});

it('links a request with our answer, the reply and the resolution', async () => {
  const story = await storyOf('talos', [
    asked,
    { origin: 'sent', name: 'POST /approve', data: '{"requestId":"q1"}' },
    allowed,
    { origin: 'reply', name: '200', data: '{}' },
  ]);
  const links = (index: number) =>
    relatedEvents(story, index).map((to) => `${to.label} ${to.index}`);
  expect(links(0)).toEqual(['answer 1', 'resolution 2']);
  expect(links(1)).toEqual(['request 0', 'reply 3', 'resolution 2']);
  expect(links(3)).toEqual(['request 0', 'post 1', 'resolution 2']);
});

describe('the timeline', () => {
  const call = (toolCallId: string, at: number) =>
    live({ type: 'ToolCallStart', toolCallId }, { at });
  const end = (toolCallId: string, at: number) => live({ ...result, toolCallId }, { at });

  it('counts parallel calls once, and a wait up to now', async () => {
    const { items } = await storyOf('talos', [
      live(started, { at: 1000 }),
      ...[call('a', 2000), call('b', 3000), end('a', 4000), end('b', 5000)],
      live(asked, { at: 6000 }),
    ]);
    const lanes = lanesOf(items, () => 10_000);
    expect(lanes).toMatchObject([{ number: 1, from: 1000, to: 10_000 }]);
    expect(totalOf(lanes, 'tool')).toEqual({ count: 2, ms: 3000, untimed: 0 });
    expect(totalOf(lanes, 'request')).toEqual({ count: 1, ms: 4000, untimed: 0 });
  });

  it('invents no time for a replay, and uses a duration that the server gave', async () => {
    const { items } = await storyOf('talos', [
      started,
      asked,
      allowed,
      { ...result, durataMs: 70 },
    ]);
    const lanes = lanesOf(items, () => 10_000);
    expect(lanes[0]?.spans.map(({ from, to, ms }) => [from, to, ms])).toEqual([
      [undefined, undefined, undefined],
      [undefined, undefined, undefined],
      [undefined, undefined, 70],
    ]);
    expect(totalOf(lanes, 'request').untimed).toBe(1);
  });
});

it('describes any AG-UI event in one line, whatever its fields hold', () => {
  const type = fc.constantFrom(...RUN.map((event) => event.type), 'STATE_DELTA', 'CUSTOM', '');
  const key = fc.constantFrom('delta', 'content', 'input', 'outcome', 'usage', 'name', 'role');
  const property = fc.property(type, fc.dictionary(key, fc.jsonValue()), (type, fields) => {
    expect(agUi.decode(live({ ...fields, type })).summary).toMatch(/^.{0,200}$/);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
