import { describe, expect, it } from 'vitest';
import type { Cause } from '@/lib/model/connection';
import { approval, session } from './testing/scripted-backend';
import { pass, scriptedRig } from './testing/scripted-rig';

const unseen = (cause: Cause) =>
  ({ state: 'offline', problem: { cause, message: 'Why.' } }) as const;
const YES = { choiceId: 'yes' };

describe('the badge', () => {
  it('counts up to 99', async () => {
    const { rig, server } = await scriptedRig();
    const texts = [];
    for (const length of [0, 1, 99, 100]) {
      server.set({ requests: Array.from({ length }, (_, id) => approval(`r${id}`)) });
      await pass(0);
      texts.push(rig.badge?.text);
    }
    expect(texts).toEqual(['', '1', '99', '99+']);
  });

  it.each([
    ['not running', 'unreachable', {}, { text: '!', tone: 'absent' }],
    ['signed out', 'signed-out', {}, { text: '!', tone: 'alarm' }],
    ['gone mid-run', 'unreachable', { sessions: [session('s1')] }, { text: '!', tone: 'alarm' }],
    [
      'gone with a request',
      'unreachable',
      { requests: [approval('a')] },
      { text: '1', tone: 'alarm' },
    ],
  ] as const)(
    'shows a server that is %s, also after a restart',
    async (_, cause, before, badge) => {
      const { rig, server } = await scriptedRig();
      server.set(before as never);
      await pass(50);
      server.set({ status: unseen(cause) });
      await pass(50);
      expect(rig.badge).toMatchObject({
        ...badge,
        title: expect.stringContaining('Cannot see Desk. Why.'),
      });

      server.state = {
        ...server.state,
        status: { state: 'connecting' },
        requests: undefined,
        sessions: [],
      };
      rig.badges.length = 0;
      await rig.boot();
      await pass(50);
      for (const shown of rig.badges) expect(shown).toMatchObject(badge);
    },
  );

  it('forgets a paused server’s requests without recording a decision', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(1000);
    await rig.configure({ connection: { url: 'http://127.0.0.1:1', paused: true } });
    await pass(50);
    expect([rig.badge?.text, rig.onScreen.size, rig.decisions]).toEqual(['', 0, []]);
    expect(server.hosts[0].signal.aborted).toBe(true);
  });
});

describe('settings', () => {
  it('tidies an address and a secret that were written by a script', async () => {
    const { rig, server } = await scriptedRig();
    await rig.configure({ connection: { url: ' 127.0.0.1:2/ ' }, secret: ' key\n' });
    expect(server.hosts.at(-1)).toMatchObject({
      connection: { url: 'http://127.0.0.1:2' },
      secret: 'key',
    });
  });

  it('restarts a watcher for a new secret, but not for a new name', async () => {
    const { rig, server } = await scriptedRig();
    await rig.configure({ connection: { url: 'http://127.0.0.1:1', name: 'Laptop' } });
    expect([server.hosts.length, rig.inbox.connections()[0].name]).toEqual([1, 'Laptop']);
    await rig.configure({ secret: 'new' });
    expect(server.hosts[1].memory).toEqual({ cursor: 7 });
  });

  it('carries nothing over to another address', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(2000);
    await rig.configure({ connection: { url: 'http://127.0.0.1:2' } });
    expect(server.hosts[1]).toMatchObject({ known: [], memory: undefined });
  });
});

describe('answering', () => {
  it('sends one answer for two gestures, and records it as made here', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(4000);
    const outcomes = await Promise.all([
      rig.inbox.answer('c1/s1/a', YES),
      rig.inbox.answer('c1/s1/a', YES),
    ]);
    await pass(50);
    expect(outcomes.map(({ status }) => status)).toEqual(['done', 'failed']);
    expect(server.answers).toHaveLength(1);
    expect(rig.decisions).toMatchObject([
      { asked: 'Run a command: npm test', decision: 'Allow once', where: 'here', waitedMs: 4000 },
    ]);
  });

  it('records our answer as ours when the server announces it before replying', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    server.outcome = () => {
      server.hosts[0].settled('s1', 'a', 'Allowed');
      server.set({ requests: [] });
      return new Promise((resolve) => setTimeout(resolve, 1000, { status: 'done' }));
    };
    await pass(0);
    void rig.inbox.answer('c1/s1/a', YES);
    await pass(2000);
    expect(rig.decisions).toMatchObject([{ where: 'here' }]);
  });

  it('refuses a choice that would settle a request which the person did not see', async () => {
    const { rig, server } = await scriptedRig();
    const choices = [{ id: 'no', label: 'Deny', role: 'refuse' as const, alsoSettles: ['b', 'c'] }];
    server.set({ requests: [approval('a', { choices })] });
    await pass(0);
    expect(await rig.inbox.answer('c1/s1/a', { choiceId: 'no', alsoSettles: ['b'] })).toMatchObject(
      { status: 'failed' },
    );
    expect(server.answers).toEqual([]);
  });

  it('treats a request as settled only once the server cannot reopen it', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')], unconfirmed: true });
    await pass(0);
    await rig.inbox.answer('c1/s1/a', YES);
    await pass(1000);
    expect(rig.decisions).toEqual([]);
    server.set({ unconfirmed: false });
    await pass(50);
    expect(rig.decisions).toHaveLength(1);
  });

  it('says so on the card when the worker died while sending', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    server.outcome = () => new Promise(() => {});
    await pass(0);
    void rig.inbox.answer('c1/s1/a', YES);
    await pass(50);
    await rig.boot();
    expect(rig.inbox.waiting()).toMatchObject([
      { sending: false, failure: expect.stringContaining('restarted') },
    ]);
  });

  it('keeps a huge request across a restart as a stand-in that cannot be answered', async () => {
    const { rig, server } = await scriptedRig();
    const details = [
      { type: 'change' as const, path: 'big.txt', before: null, after: 'x'.repeat(5e6) },
    ];
    server.set({ requests: [approval('a', { details })] });
    await pass(50);
    await rig.boot();
    expect(server.hosts[1].known).toMatchObject([{ id: 'a', partial: true, choices: [] }]);
    expect(JSON.stringify(server.hosts[1].known).length).toBeLessThan(1000);
  });
});

describe('sessions', () => {
  it('marks top-level sessions that end as unread, until they are looked at', async () => {
    const { rig, server } = await scriptedRig();
    const tree = (state: 'running' | 'finished') => [
      session('top', { state }),
      session('sub', { state, parentId: 'top' }),
    ];
    const unread = () => rig.inbox.sessions().flatMap((view) => (view.unread ? [view.key] : []));
    server.set({ sessions: tree('running') });
    await pass(50);
    server.state.sessions = tree('finished');
    await rig.boot();
    await pass(50);
    expect([unread(), rig.badge?.text]).toEqual([['c1/top'], '']);
    rig.inbox.markRead(['c1/top']);
    expect(unread()).toEqual([]);
  });
});

describe('the worker’s life', () => {
  it('stays awake while a session runs and for 15 minutes more, then lets go', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ sessions: [session('s1')] });
    await pass(60 * 60_000);
    expect(rig.heartbeats).toBeGreaterThanOrEqual(180);
    server.set({ sessions: [session('s1', { state: 'finished' })] });
    await pass(14 * 60_000);
    expect(server.hosts[0].isDormant()).toBe(false);
    await pass(90_000);
    const { heartbeats } = rig;
    await rig.boot();
    await pass(10 * 60_000);
    expect([server.hosts[1].isDormant(), rig.heartbeats]).toEqual([true, heartbeats]);
  });

  it('stays awake for an open page', async () => {
    const { rig, server } = await scriptedRig();
    rig.companion.setAudience({ present: true, seesRequests: false, inspecting: [] });
    await pass(20 * 60_000);
    expect(server.hosts[0].isDormant()).toBe(false);
  });
});
