import { expect, it } from 'vitest';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { Session } from '@/lib/model/session';
import { end, GAP, play, start, whole } from '../testing/scripted';
import { diagnose, type Subject } from './diagnosis';
import { liveStatus, loggedStatus, type Status } from './status';

const NOW = 600_000;
const push = {
  since: NOW - 180_000,
  request: { kind: 'approval', title: 'Run a command', details: [{ text: 'git push' }] },
} as WaitingRequest;

async function logged(...events: LoggedEvent[]): Promise<Status> {
  return loggedStatus([...(await play([events])).index.sessions.values()][0]);
}

function live(
  session: Partial<Session>,
  waiting: WaitingRequest[] = [],
  log = loggedStatus(undefined),
) {
  return liveStatus(
    { id: '', title: '', commands: [], state: 'running', ...session },
    waiting,
    log,
  );
}

/** Each status after the first is that of a sub-agent of the one before. */
function sentence(statuses: Status[], more?: Partial<Subject>): string {
  const all = statuses.map((status, depth) => ({
    key: `s${depth}`,
    parentKey: `s${depth - 1}`,
    title: `Level ${depth}`,
    status,
    ...more,
  }));
  return diagnose(all[0] ?? expect.unreachable(), all, NOW).sentence;
}

const inShell = { activity: 'in shell: npm test' };

it.each([
  [[live({}, [push])], 'Waiting for you (3 min): Run a command: git push.'],
  [[live({ state: 'retrying', error: 'Too many requests' })], 'Retrying: Too many requests.'],
  [[live({ state: 'failed', error: 'Bad key.' })], 'Failed: Bad key.'],
  [[live({ ...inShell, heardAt: NOW - 120_000 })], 'Silent for 2 min, in shell: npm test.'],
  [[live({ ...inShell, heardAt: NOW - 2_000 })], 'Working, in shell: npm test.'],
  [[live({ state: 'finished' }), live({ state: 'failed' })], 'Finished, with nothing waiting.'],
  [
    [live({ state: 'waiting' }), live({}), live({}, [push])],
    'Blocked on sub-agent “Level 1”, which is blocked on sub-agent “Level 2”, which is waiting for you (3 min): Run a command: git push.',
  ],
  [
    [live({ heardAt: 0 }), live({ state: 'retrying', error: '429' })],
    'Blocked on sub-agent “Level 1”, which is retrying: 429.',
  ],
  [
    [live({ heardAt: 0 }), live(inShell)],
    'Working through sub-agent “Level 1”, which is working, in shell: npm test.',
  ],
])('says what a live session is doing, with no log (%#)', (statuses, expected) => {
  expect(sentence(statuses)).toBe(expected);
});

it('says from the log alone what a session was doing', async () => {
  const turn = start(0, 'turn');
  const retry = start(1, 'retry', undefined, { label: '429' });
  const call = start(2, 'tool', 'c', { label: 'shell', text: '{"command":"make"}' });
  const failure = end(3, 'turn', undefined, { ending: 'failed', output: 'Bad key' });
  const finish = end(3, 'turn', undefined, { ending: 'finished' });
  const said = async (...events: LoggedEvent[]) => sentence([await logged(...events)]);
  expect(await said(turn, retry)).toBe('At its last event it was retrying: 429.');
  expect(await said(turn, retry, call)).toBe(
    'At its last event it was still working, in shell: make.',
  );
  expect(await said(turn, retry, failure, finish)).toBe(
    'At its last event it had failed: Bad key.',
  );
  expect(await said(turn, failure, turn, finish)).toContain('finished');
  expect(await said(turn, finish, whole(4, 'message', 'p', { label: 'user' }), failure)).toContain(
    'Bad key',
  );
  expect(await said(turn, call, GAP)).toBe('Its events do not show what it was doing.');
});

it('lets the server overrule the log, and the log explain the server', async () => {
  const waited = await logged(start(0, 'turn'), start(1, 'request', 'q'));
  expect(sentence([live({ state: 'finished' }, [], waited)])).toContain('Finished');
  const failed = await logged(end(1, 'turn', 't', { ending: 'failed', output: 'Bad key' }));
  expect(sentence([live({ state: 'idle' }, [], failed)])).toBe('Failed: Bad key.');
});

it('does not call a session fine when it cannot know', async () => {
  const finished = [await logged(end(1, 'turn'))];
  expect(sentence(finished, { notConnected: 'Desk is paused' })).toMatch(/^Desk is paused; at its/);
  expect(sentence(finished, { endsInGap: true })).toMatch(/^Later events may be missing; at its/);
});
