import { expect, test } from 'vitest';
import { WorkflowRun } from '@/e2e/servers/talos/workflow-run';
import { pass, setUp } from '../testing/setup';

async function withRun(options = {}) {
  const all = await setUp({ options });
  const run = new WorkflowRun('r1', 'Audit', 3);
  all.session.runs.push(run);
  all.session.finish();
  await pass(2_500);
  return { ...all, run, shown: () => all.view()?.workflowRuns };
}

test('a run shows live progress, reaches the log, and is left alone once it is over', async () => {
  const { run, shown, rig, reads } = await withRun();
  expect(shown()).toEqual([{ id: 'r1', title: 'Audit', status: 'running', done: 0, total: 3 }]);
  run.finishStep();
  await pass(0);
  expect(shown()).toMatchObject([{ done: 1 }]);
  run.finishStep();
  run.finishStep();
  await pass(60_000);
  expect(shown()).toMatchObject([{ status: 'succeeded', done: 3 }]);
  expect(rig.logged.filter(({ name }) => name).map(({ name, id }) => `${name} ${id}`)).toEqual(
    [1, 2, 3, 4].map((id) => `run-update ${id}`),
  );
  expect(reads('/r1/events')).toBeLessThanOrEqual(2);
});

test('a frame that asks for a resync still gives the progress', async () => {
  const { run, shown } = await withRun();
  run.finishStep(true);
  await pass(0);
  expect(shown()).toMatchObject([{ done: 1 }]);
});

test('a failed stream says so, until it is open again', async () => {
  const { run, shown } = await withRun();
  run.breakStream('STORE_DOWN');
  await pass(0);
  expect(shown()?.[0].status).toBe('running (live progress failed: STORE_DOWN)');
  await pass();
  expect([run.streaming, shown()?.[0].status]).toEqual([true, 'running']);
});

test('a late list does not undo progress that the stream has shown', async () => {
  const { server, run, shown } = await withRun();
  server.intercept = async (request) => {
    if (!request.url.includes('/workflows?')) return undefined;
    server.intercept = undefined;
    const stale = await server.handle(request);
    run.finishStep();
    return new Promise((resolve) => setTimeout(resolve, 10, stale));
  };
  await pass(3_000);
  expect(shown()).toMatchObject([{ done: 1 }]);
});

test('runs and sessions share the four streams', async () => {
  const { server, session } = await withRun();
  for (const id of ['r2', 'r3', 'r4', 'r5']) session.runs.push(new WorkflowRun(id, id, 2));
  const runStreams = () => session.runs.filter(({ streaming }) => streaming).length;
  await pass(5_000);
  expect(runStreams()).toBe(4);
  for (let n = 0; n < 5; n++) server.start(`Step ${n}`);
  await pass();
  expect([runStreams(), server.streams.length]).toEqual([1, 3]);
});

test('a paused run holds no stream', async () => {
  const { run, shown } = await withRun();
  run.heldAs = 'paused';
  await pass(6_000);
  expect([run.streaming, shown()?.[0].status]).toEqual([false, 'paused']);
  run.heldAs = undefined;
  await pass(6_000);
  expect(run.streaming).toBe(true);
});

test("a deleted session's run is forgotten", async () => {
  const { server, session, run } = await withRun();
  server.sessions.delete(session.id);
  await pass(2_500);
  expect(run.streaming).toBe(false);
});

test('poll only follows a run by its list', async () => {
  const { run, shown, reads } = await withRun({ pollOnly: true });
  run.finishStep();
  await pass(5_000);
  expect([shown(), reads('/events')]).toMatchObject([[{ done: 1 }], 0]);
});

test('a run that needs attention counts until it goes on, and may end with steps set aside', async () => {
  const { rig, run, card, shown, reads } = await withRun();
  run.heldAs = 'needs_attention';
  run.finishStep();
  expect(await card()).toMatchObject({ title: 'A workflow run needs attention', choices: [] });
  await rig.boot();
  Object.assign(run, { heldAs: undefined, finalStatus: 'succeeded_with_set_aside' });
  run.finishStep();
  run.finishStep();
  await pass(5_000);
  expect([rig.cards, shown()]).toMatchObject([[], [{ status: 'succeeded with steps set aside' }]]);
  const listed = reads('/workflows');
  await pass(30_000);
  expect(reads('/workflows')).toBe(listed);
});
