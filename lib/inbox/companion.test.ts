import { describe, expect, it } from 'vitest';
import type { Cause } from '@/lib/model/connection';
import { approval, session } from './testing/scripted-backend';
import { ADDRESS, pass, scriptedRig } from './testing/scripted-rig';

const problem = (cause: Cause) => ({ cause, message: 'Why.' });
const never = () => new Promise(() => {});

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
      server.set({ problem: problem(cause) });
      await pass(2_000);
      expect(rig.badge).toMatchObject({
        ...badge,
        title: expect.stringContaining('Cannot see Desk. Why.'),
      });

      server.delay = never;
      rig.badges.length = 0;
      await rig.boot();
      await pass(50);
      expect(rig.badges).not.toEqual([]);
      for (const shown of rig.badges) expect(shown).toMatchObject(badge);
    },
  );

  it('stops saying that nothing waits when the check after a restart is overdue', async () => {
    const { rig, server } = await scriptedRig();
    server.delay = never;
    await rig.boot();
    await pass(1_000);
    expect(rig.badge?.title).toContain('Nothing waiting');
    await pass(2_000);
    expect(rig.badge).toMatchObject({
      text: '!',
      title: expect.stringContaining('Cannot see Desk yet'),
    });
  });

  it('cannot see a server until every read that matters to the count has run', async () => {
    const { rig, server } = await scriptedRig();
    server.delay = () => new Promise((resolve) => setTimeout(resolve, 100));
    const reads = Array.from({ length: 1_000 }, (_, n) => ({
      kind: 'any',
      id: `${n}`,
      essential: true,
    }));
    server.set({ extra: { reads } });
    await pass(5_000);
    expect(rig.badge?.text).toBe('!');
    await pass(30_000);
    expect(rig.badge?.text).toBe('');
  });

  it('names a paused server, and records no decision for its requests', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(1000);
    await rig.configure({ connection: { url: ADDRESS, paused: true } });
    await pass(5_000);
    expect([rig.badge?.text, rig.onScreen.size, rig.decisions]).toEqual(['', 0, []]);
    expect(rig.badge).toMatchObject({
      text: '',
      title: 'Session Companion\nPaused: Desk',
      isPaused: true,
    });
    expect(server.contexts[0].signal.aborted).toBe(true);
  });
});

describe('settings', () => {
  it('tidies an address and a secret that were written by a script', async () => {
    const { rig, server } = await scriptedRig();
    await rig.configure({ connection: { url: ' 127.0.0.1:2/ ' }, secret: ' key\n' });
    expect(server.contexts.at(-1)).toMatchObject({
      connection: { url: 'http://127.0.0.1:2' },
      secret: 'key',
    });
  });

  it('restarts a driver for a new secret, but not for a new name', async () => {
    const { rig, server } = await scriptedRig();
    await rig.configure({ connection: { url: ADDRESS, name: 'Laptop' } });
    expect([server.contexts.length, rig.inbox.connections()[0].name]).toEqual([1, 'Laptop']);
    await rig.configure({ secret: 'new' });
    expect(server.contexts[1].checkpoint).toEqual({ cursor: 7 });
  });

  it('carries nothing over to another address', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ requests: [approval('a')] });
    await pass(2000);
    server.delay = never;
    await rig.configure({ connection: { url: 'http://127.0.0.1:2' } });
    expect([server.contexts[1].requests(), server.contexts[1].checkpoint]).toEqual([[], undefined]);
  });
});

describe('one request that two connections report', () => {
  it('counts once and is recorded once when they share an origin', async () => {
    const { rig, server } = await scriptedRig();
    await rig.configure({ others: [{ id: 'c2', url: ADDRESS, secret: 'another key' }] });
    server.set({ requests: [approval('a')] });
    await pass(1_000);
    expect([rig.badge?.text, rig.alerted]).toEqual(['1', ['c1/s1/a']]);
    rig.badges.length = 0;
    await rig.pick('Allow once');
    await pass(35_000);
    expect(rig.badges.at(-1)?.text).toBe('');
    expect(rig.decisions).toMatchObject([{ where: 'here' }]);
  });

  it('counts twice on two servers that are both online', async () => {
    const { rig, server } = await scriptedRig();
    await rig.configure({ others: [{ id: 'c2', url: 'http://127.0.0.1:2' }] });
    server.set({ requests: [approval('a')] });
    await pass(1_000);
    expect(rig.badge?.text).toBe('2');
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
    const awake = rig.heartbeats;
    await pass(90_000);
    const { heartbeats } = rig;
    expect(heartbeats).toBeGreaterThan(awake);
    await rig.boot();
    await pass(10 * 60_000);
    expect(rig.heartbeats).toBe(heartbeats);
  });

  it('lets go while a request merely goes on waiting', async () => {
    const { rig, server } = await scriptedRig();
    server.set({ sessions: [session('s1')], requests: [approval('a')] });
    await pass(17 * 60_000);
    const before = [rig.heartbeats, server.checks];
    await pass(60 * 60_000);
    expect([rig.heartbeats, server.checks, rig.badge?.text]).toEqual([...before, '1']);
  });

  it('stays awake for an open page', async () => {
    const { rig } = await scriptedRig();
    rig.watch('s1');
    await pass(20 * 60_000);
    expect(rig.heartbeats).toBeGreaterThanOrEqual(60);
  });
});

describe('under load', () => {
  it('writes History in a few steps while requests keep ending, and loses none', async () => {
    const { rig, server } = await scriptedRig();
    const sizes = new Set<number>();
    for (let id = 0; id < 250; id++) {
      server.set({ requests: [approval(`r${id}`)] });
      await pass(100);
      sizes.add(rig.decisions.length);
    }
    expect([...sizes].filter(Boolean)).toHaveLength(2);
    await pass(2_000);
    expect(rig.decisions).toHaveLength(249);
  });
});
