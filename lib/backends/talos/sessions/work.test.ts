import { expect, test } from 'vitest';
import type { TalosSession } from '@/e2e/servers/talos/session';
import { finish, type Rig } from '@/lib/inbox/testing/rig';
import { pass, setUp } from '../testing/setup';

async function endTurn(session: TalosSession, rig: Rig) {
  session.finish();
  await pass(3_000);
  return finish(rig.inbox.readWork(rig.inbox.turns()[0].key));
}

test('a turn’s work holds its own files and commands and its sub-agents’, and no earlier turn’s', async () => {
  const { server, session, rig } = await setUp();
  session.write('old.ts', null, 'old\n');
  const earlier = server.start('Earlier helper', { parent: session });
  earlier.write('earlier.ts', null, 'x\n');
  earlier.finish();
  await endTurn(session, rig);

  session.begin('Go on.');
  session.write('src/a.ts', 'one\n', 'two\n');
  session.call('shell', { comando: 'npm test' })('1 failed', { exitCode: 1 });
  const endDenied = session.call('shell', { comando: 'git push' });
  session.settle(session.approval('git push'), { approvato: false });
  endDenied('Denied.');
  const helper = server.start('Helper', { parent: session });
  const nested = server.start('Its helper', { parent: helper });
  nested.write('b.ts', null, 'new\n');
  helper.call('shell', { comando: 'npm run lint' })('');
  for (const child of [nested, helper]) child.finish();
  session.emit({ type: 'RunFinished' });
  session.emit({ type: 'RunStarted', input: { origine: 'delega' } });

  expect(await endTurn(session, rig)).toEqual({
    work: {
      changes: [
        { type: 'change', path: 'src/a.ts', before: 'one\n', after: 'two\n' },
        { type: 'change', path: 'b.ts', before: null, after: 'new\n' },
      ],
      commands: [
        { command: 'npm test', failed: true },
        { command: 'npm run lint', failed: false },
      ],
      omitted: [],
    },
  });
});

test('a file without its texts is still listed, and says what is missing', async () => {
  const { session, rig } = await setUp();
  const delta = [
    { op: 'replace', path: '/usage', value: {} },
    { op: 'replace', path: '/file/a.ts', value: 'a\n' },
    { op: 'add', path: '/file/logo.png', allegato: { id: 1 } },
  ];
  session.emit({ type: 'StateDelta', delta });
  expect(await endTurn(session, rig)).toMatchObject({
    work: {
      changes: [
        { path: 'a.ts', patch: expect.stringMatching(/not recorded.\n@@ -0,0 \+1,1 @@\n\+a\n$/) },
        { path: 'logo.png', patch: 'This file is not text.\n' },
      ],
    },
  });
});
