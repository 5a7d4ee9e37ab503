import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ConnectionView, EndedTurn, SessionView, WaitingRequest } from '@/lib/model/inbox';
import { entriesOf, holdRows, type Row, rowsOf } from './board';
import { compact, contextOf, costOf, shortModel } from './figures';
import { lineOf, refusalOf, sessionMatcher, statusOf } from './session-status';

const view = (id: string, more: object = {}) =>
  ({
    key: `c/${id}`,
    connectionId: 'c',
    unread: false,
    session: { id, title: id, state: 'finished', commands: [], ...more },
  }) as SessionView;
const asks = (sessionId: string, since: number) =>
  ({
    connectionId: 'c',
    since,
    request: { sessionId, kind: 'question', questions: [{ text: 'Which port?' }], details: [] },
  }) as unknown as WaitingRequest;
const TURN = { connectionId: 'c', sessionId: 'ended', ending: 'finished', stillRunning: [] };

const SESSIONS = [
  view('old', { updatedAt: 1, state: 'failed', error: 'Quota exceeded', agent: 'Kilo' }),
  view('recent', { updatedAt: 3, project: 'Billing', lastMessage: '## Summary\n**All** pass.' }),
  view('busy', { state: 'running', activity: 'in shell: npm test', model: 'gpt-5' }),
  view('helped', { parentId: 'busy', updatedAt: 2 }),
  view('ended'),
  view('later', { state: 'waiting' }),
  view('parent', { state: 'running' }),
  view('child', { parentId: 'parent', state: 'waiting', project: 'Billing' }),
];

const entriesFor = (sessions: SessionView[], state = 'online') =>
  entriesOf({
    sessions,
    servers: [{ id: 'c', name: 'Équipe', status: { state } }] as ConnectionView[],
    waiting: [asks('child', 1), asks('later', 2)],
    turns: [{ ...TURN, message: 'Done. Shall I push?' } as unknown as EndedTurn],
  });
const outline = (rows: Row[]) =>
  rows.map(({ entry, group, depth }) => `${group}: ${'-'.repeat(depth)}${entry.view.session.id}`);
const rowsFor = (query = '', sessions = SESSIONS) =>
  rowsOf(entriesFor(sessions), sessionMatcher(query));

test('sessions are grouped by need, a sub-agent lifts its parent, and one that ended steps aside', () => {
  expect(outline(rowsFor())).toEqual([
    'Waiting: parent',
    'Waiting: -child',
    'Waiting: later',
    'Your turn: ended',
    'Working: busy',
    'At rest: recent',
    'At rest: helped',
    'At rest: old',
  ]);
});

test('a row says what its session asks, does or last said, as plain text', () => {
  const entries = entriesFor(SESSIONS);
  const said = (id: string) => {
    const entry = entries.get(`c/${id}`);
    return entry && [statusOf(entry).icon, lineOf(entry)];
  };
  expect(['child', 'ended', 'busy', 'recent', 'old'].map(said)).toEqual([
    ['waiting', 'Asks: Which port?'],
    ['asks', 'Shall I push?'],
    ['running', 'in shell: npm test'],
    ['finished', 'All pass.'],
    ['failed', 'Quota exceeded'],
  ]);
});

test('a session of a server out of sight is not said to be working', () => {
  const rows = rowsOf(entriesFor([SESSIONS[2]], 'offline'), () => true);
  expect(rows.map(({ group, entry }) => [group, statusOf(entry).label, lineOf(entry)])).toEqual([
    ['At rest', 'Last seen running', ''],
  ]);
});

test.each([
  [' billing  WAIT', ['parent', 'child']],
  ['parent', ['parent', 'child']],
  ['port later', ['later']],
  ['gpt-5 npm', ['busy', 'helped']],
  ['your turn', ['ended']],
  ['quota kilo equipe', ['old']],
])('a search for “%s” needs every word, and keeps a match’s family', (query, found) => {
  expect(rowsFor(query).map(({ entry }) => entry.view.session.id)).toEqual(found);
});

test('held rows stay in place and take their news, and arrivals join the end', () => {
  const sessions = [view('new', { state: 'waiting' }), view('old', { state: 'running' })];
  const before = rowsFor('', [SESSIONS[0], SESSIONS[2]]);
  const held = holdRows(before, rowsFor('', sessions), entriesFor(sessions));
  expect(outline(held)).toEqual(['Working: busy', 'At rest: old', 'New: new']);
  expect(held.map(({ entry }) => statusOf(entry).label)).toEqual([
    'Last seen running',
    'Running',
    'Waiting',
  ]);
});

test('every session is listed once, whatever its state and whatever its parent is said to be', () => {
  const shape = fc.record({
    parentId: fc.option(fc.nat(12).map(String), { nil: undefined }),
    state: fc.constantFrom('running', 'waiting', 'finished'),
  });
  fc.assert(
    fc.property(fc.array(shape), (shapes) => {
      const views = shapes.map((more, index) => view(String(index), more));
      const listed = rowsFor('', views).map(({ entry }) => entry.view.key);
      expect(listed.sort()).toEqual(views.map(({ key }) => key).sort());
    }),
    { seed: 1 },
  );
});

test('figures are short, and none is made up', () => {
  expect([950, 1_240, 9_990, 12_500, 999_700].map(compact)).toEqual([
    '950',
    '1.2K',
    '10K',
    '13K',
    '1M',
  ]);
  const cost = (dollars?: number) => costOf({ input: 1, output: 1, cost: dollars });
  expect([undefined, 0.004, 0.25].map(cost)).toEqual([undefined, '<$0.01', '$0.25']);
  const context = (given?: object) => contextOf(view('a', { context: given }).session)?.short;
  expect([undefined, { used: 86_000 }, { used: 86_000, size: 200_000 }].map(context)).toEqual([
    undefined,
    '86K',
    '43%',
  ]);
});

test('a row names what auto mode refused, unless the session asks something', () => {
  const facts = [{ label: 'Refused by auto mode', value: 'Bash: git push: It publishes' }];
  const sessions = [view('busy', { state: 'running', facts }), view('later', { facts })];
  expect([...entriesFor(sessions).values()].map(refusalOf)).toEqual([
    'Refused: Bash: git push: It publishes',
    undefined,
  ]);
  expect(outline(rowsFor('refused push', sessions))).toEqual(['Working: busy']);
});

test.each([
  ['anthropic/claude-opus-4-5-20251101', 'opus-4-5'],
  ['claude-sonnet-4-5-20250929[1m]', 'sonnet-4-5[1m]'],
  ['gpt-4o-2024-08-06', 'gpt-4o'],
  ['gpt-5.2-codex', 'gpt-5.2-codex'],
])('a row shortens the model %s to %s', (id, short) => {
  expect(shortModel(id)).toBe(short);
});
