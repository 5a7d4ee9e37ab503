import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startOpenCode } from '@/e2e/servers/opencode/real';
import { bash, script } from '@/e2e/servers/opencode/scripted-model';
import { DONE, Observer, PATIENCE, said } from '../testing/observer';

test('three terminals that share a home come and go behind one connection', async () => {
  const first = await startOpenCode();
  onTestFinished(() => first.close());
  const second = await (await first.addTerminal('second')).listen();
  const third = await first.addTerminal('third');
  const terminals = [first, second, third];
  const ports = terminals.map(({ port }) => port).join(', ');
  const live = await new Observer(first, { ports }).online();

  await third.listen();
  const ids = await Promise.all(
    terminals.map((terminal) => terminal.start('Work', script(bash('touch made')))),
  );
  for (const id of ids) await live.card(id);
  expect(
    live.inbox
      .sessions()
      .map(({ session }) => session.id)
      .sort(),
  ).toEqual(ids.toSorted());
  for (const id of ids.slice(0, 2)) await live.answer(id, 'Allow once');
  for (const id of ids.slice(0, 2)) await live.reaches(id, { state: 'finished' });
  expect(terminals.map(({ project }) => existsSync(join(project, 'made')))).toEqual([
    true,
    true,
    false,
  ]);

  // This worker never saw the session run, and goes by the folder that each terminal was started in.
  const late = await new Observer(first, { ports }).online();
  expect(await late.command(ids[1], 'message', { text: script(bash('touch more')) })).toMatchObject(
    DONE,
  );
  await live.card(ids[1]);
  const waiting = terminals.map((terminal) =>
    terminal.call<object[]>(`/permission?directory=${second.project}`),
  );
  expect((await Promise.all(waiting)).map(({ length }) => length)).toEqual([0, 1, 0]);
  await live.answer(ids[1], 'Deny', { note: 'Enough' });
  await live.reaches(ids[1], { state: 'finished', ...said('Enough') });

  await second.kill();
  await live.reaches(ids[1], { state: 'finished', commands: [] });
  expect(live.cards).toHaveLength(1);
  await third.kill();
  await live.reaches(ids[2], { state: 'interrupted' });
  await expect.poll(() => [live.cards, live.status], PATIENCE).toEqual([[], { state: 'online' }]);
  // A process that has just started may be slow to answer, which the badge is right to say.
  const aboutClosing = /Nothing is listening|closed the event stream/;
  expect(live.badges.filter(({ title }) => aboutClosing.test(title))).toEqual([]);
}, 180_000);
