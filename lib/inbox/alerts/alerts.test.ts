import { describe, expect, it } from 'vitest';
import type { AgentRequest } from '@/lib/model/request';
import { START_TIME } from '../testing/rig';
import { approval, session } from '../testing/scripted-backend';
import { pass, scriptedRig } from '../testing/scripted-rig';
import { requestAlert } from './alert-text';

const A = 'c1/s1/a';
const command = (text: string) => ({
  details: [{ type: 'code' as const, label: 'Command', text }],
});
const question = (labels: string[], more = {}): Partial<AgentRequest> => ({
  kind: 'question',
  details: [],
  questions: [
    {
      id: 'q',
      text: 'Which one?',
      options: labels.map((label) => ({ label })),
      multiple: false,
      allowsOwnWords: true,
      ...more,
    },
  ],
});
const cascading = [approval('').choices[0], { ...approval('').choices[1], alsoSettles: ['b'] }];

describe('buttons', () => {
  it.each<[string, Partial<AgentRequest>, string[]]>([
    ['60 characters', command('x'.repeat(60)), ['Allow', 'Deny']],
    ['61 characters', command('x'.repeat(61)), ['Review']],
    ['two lines', command('a\nb'), ['Review']],
    ['a hidden character', command('ls \u202Etxt.sh'), ['Review']],
    [
      'a second detail',
      { details: [...command('a').details, ...command('b').details] },
      ['Review'],
    ],
    ['a diff', { details: [{ type: 'change', path: 'a', before: '', after: 'b' }] }, ['Review']],
    ['a warning', { warnings: ['Careful.'] }, ['Review']],
    ['a server that wants its card read', { needsCard: true }, ['Review']],
    ['a denial that denies more', { choices: cascading }, ['Review']],
    ['watch only', { choices: [] }, ['Review']],
    ['two options', question(['Red', 'Blue']), ['Red', 'Blue']],
    ['three options', question(['Red', 'Blue', 'Green']), ['Review']],
    ['two options, any number of them', question(['Red', 'Blue'], { multiple: true }), ['Review']],
    ['an option too long for a button', question(['Red', 'x'.repeat(40)]), ['Review']],
  ])('for %s', (_, request, titles) => {
    const waiting = {
      request: approval('a', request),
      source: { server: 'Desk', ancestry: ['Fix it'] },
    };
    expect(requestAlert(waiting as never, false).buttons.map(({ title }) => title)).toEqual(titles);
  });

  it('answer as they did when shown, from a worker that has just woken', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a', question(['Red', 'Blue']))] });
    await pass(1000);
    await rig.boot();
    await rig.companion.pressButton(A, 1);
    expect(server.answers).toMatchObject([
      ['a', { choiceId: 'yes', replies: [{ picked: ['Blue'], ownWords: '' }] }],
    ]);
  });

  it('report an answer that failed', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    server.deliver = async () => ({ result: 'refused', message: 'It broke.' });
    await pass(1000);
    await rig.companion.pressButton(A, 0);
    expect(rig.onScreen.get(A)).toMatchObject({
      message: 'It broke.',
      buttons: [{ title: 'Review' }],
    });
  });

  it('are taken back when they no longer hold, and never put back', async () => {
    const { rig, server } = await scriptedRig();
    for (const request of [approval('a'), approval('a', { choices: cascading }), approval('a')]) {
      server.set({ requests: [request] });
      await pass(1000);
    }
    expect(rig.onScreen.get(A)?.buttons).toEqual([{ title: 'Review' }]);
    expect(await rig.companion.pressButton(A, 0)).toBe(false);
    expect(rig.alerted).toEqual([A]);
  });
});

describe('request alerts', () => {
  it('skips a request that is settled within a moment', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(20);
    server.set({ requests: [] });
    await pass(5000);
    expect(rig.alerted).toEqual([]);
  });

  it('skips what an open inbox shows, even after it closes', async () => {
    const { rig, server } = await scriptedRig();
    rig.companion.setAudience({ present: true, seesRequests: true, inspecting: [] });
    server.set({ requests: [approval('a')] });
    await pass(1000);
    rig.companion.setAudience({ present: false, seesRequests: false, inspecting: [] });
    await pass(60_000);
    expect(rig.alerted).toEqual([]);
  });

  it('makes one summary of a burst, which leads to the oldest and shrinks', async () => {
    const { rig, server } = await scriptedRig();
    const requests = [...'abcdefgh'].map((id) => approval(id));
    for (let length = 1; length <= requests.length; length++) {
      server.set({ requests: requests.slice(0, length) });
      await pass(50);
    }
    await pass(1000);
    expect(rig.alerted).toEqual(['summary']);
    server.set({ requests: requests.slice(2) });
    await pass(50);
    expect(rig.onScreen.get('summary')?.title).toBe('6 requests waiting');
    expect(rig.companion.alerts.target('summary')).toBe('c1/s1/c');
    server.set({ requests: [] });
    await pass(50);
    expect(rig.onScreen.size).toBe(0);
  });

  it('waits for the connection’s delay, then reminds once', async () => {
    const { rig, server } = await scriptedRig({
      connection: { alertDelaySeconds: 15 },
      alerts: { reminderMinutes: 5 },
    });
    server.set({ requests: [approval('a')] });
    const counts = [];
    for (const ms of [14_000, 2_000, 290_000, 20_000, 3_600_000]) {
      await pass(ms);
      counts.push(rig.alerted.length);
    }
    expect(counts).toEqual([0, 1, 1, 2, 2]);
  });

  it.each([
    ['a connection', { connection: { muted: true } }],
    ['a session’s parent', { alerts: { mutedSessions: ['c1/top'] } }],
  ])('keeps the badge true while %s is muted', async (_, settings) => {
    const { rig, server } = await scriptedRig(settings);
    server.set({
      requests: [approval('a')],
      sessions: [session('top'), session('s1', { parentId: 'top' })],
    });
    await pass(60_000);
    expect([rig.alerted, rig.badge?.text]).toEqual([[], '1']);
  });

  it('tells of what still waits when a pause ends', async () => {
    const { rig, server } = await scriptedRig({ alerts: { pausedUntil: START_TIME + 3_600_000 } });
    server.set({ requests: [approval('a')] });
    await pass(3_500_000);
    expect(rig.alerted).toEqual([]);
    await pass(200_000);
    expect(rig.alerted).toEqual([A]);
  });

  it('hides details on request', async () => {
    const { rig, server } = await scriptedRig({ alerts: { hideDetails: true } });
    server.set({ requests: [approval('a')] });
    await pass(1000);
    expect(JSON.stringify(rig.onScreen.get(A))).not.toMatch(/npm|Session s1|Desk|Allow/);
    expect(rig.onScreen.has(A)).toBe(true);
  });
});

describe('status alerts', () => {
  it('announces each sign-out once', async () => {
    const { rig, server } = await scriptedRig();
    const lost = (cause: 'signed-out' | 'unreachable') => ({ cause, message: '' });
    for (const problem of [
      lost('unreachable'),
      lost('signed-out'),
      lost('unreachable'),
      lost('signed-out'),
    ]) {
      server.set({ problem });
      await pass(1000);
      await rig.boot();
    }
    expect(rig.alerted).toHaveLength(1);
    server.set({ problem: undefined });
    await pass(2000);
    expect(rig.onScreen.size).toBe(0);
    server.set({ problem: lost('signed-out') });
    await pass(1000);
    expect(rig.alerted).toHaveLength(2);
  });

  it.each([
    [{}, []],
    [{ onFinish: true }, ['ended:c1/finished']],
    [{ onFailure: true }, ['ended:c1/failed']],
  ])('announces endings with %j', async (alerts, expected) => {
    const { rig, server } = await scriptedRig({ alerts });
    const states = ['finished', 'failed', 'stopped'] as const;
    server.set({ sessions: states.map((state) => session(state)) });
    await pass(1000);
    server.set({ sessions: states.map((state) => session(state, { state })) });
    await pass(2000);
    expect(rig.alerted).toEqual(expected);
  });

  it('announces a long silence once, and takes it back at the next sign of life', async () => {
    const { rig, server } = await scriptedRig({ alerts: { silenceMinutes: 10 } });
    server.set({
      sessions: [
        session('s1', { heardAt: Date.now(), activity: 'in shell: make' }),
        session('unheard'),
      ],
    });
    await pass(30 * 60_000);
    expect(rig.alerted).toHaveLength(1);
    expect([...rig.onScreen.values()]).toMatchObject([
      { title: 'Silent for 10 min: Session s1', message: 'in shell: make' },
    ]);
    server.set({ sessions: [session('s1', { heardAt: Date.now() })] });
    await pass(1000);
    expect(rig.onScreen.size).toBe(0);
  });
});
