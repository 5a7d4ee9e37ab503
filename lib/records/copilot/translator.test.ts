import { expect, test } from 'vitest';
import { RECORD_FORMATS } from '../formats';
import { CopilotLog } from '../testing/copilot-log';
import { changesIn } from './changes';
import { CopilotTranslator } from './translator';

function stepsOf({ rows }: CopilotLog, kind: string, translator = new CopilotTranslator('s1')) {
  const steps = rows.flatMap((row) => translator.translate(row)).flatMap(({ steps = [] }) => steps);
  return steps.filter((step) => step.kind === kind);
}

test('a turn spans its calls of the model, and ends by an answer, an error, a stop or a summary', () => {
  const log = new CopilotLog()
    .prompt('One')
    .call('a', 'view', {})
    .result('a', 'Text')
    .prompt('And this')
    .say('Done')
    .prompt('Two')
    .add('assistant.turn_start')
    .add('assistant.turn_end')
    .add('session.error', { message: '400 No such model' })
    .prompt('Three')
    .add('abort')
    .add('assistant.turn_start', { turnId: '1' })
    .add('assistant.turn_end')
    .prompt('Four')
    .call('b', 'task_complete', {})
    .add('session.task_complete', { summary: 'All done', success: true })
    .result('b', 'All done');
  expect(stepsOf(log, 'turn').filter(({ action }) => action === 'end')).toMatchObject([
    { id: 'for One', ending: 'finished' },
    { id: 'for Two', ending: 'failed', output: '400 No such model' },
    { id: 'for Three', ending: 'stopped' },
    { id: 'for Four', ending: 'finished' },
  ]);
});

test('a prompt to an idle session starts a turn, even if the last one’s end was lost', () => {
  const log = new CopilotLog().prompt('One');
  log.add('user.message', { content: 'Two', delivery: 'idle', interactionId: 'two' }).say('Done');
  expect(stepsOf(log, 'turn').slice(1)).toMatchObject([{ id: 'two' }, { id: 'two' }]);
});

test('a background command runs on until its notification, which starts a turn of its own', () => {
  const translator = new CopilotTranslator('s1');
  const log = new CopilotLog()
    .prompt('Serve')
    .call('a', 'bash', { command: 'npm start' })
    .result('a', '<command started in background with shellId: 3>')
    .say('It runs');
  const [first] = stepsOf(log, 'turn', translator);
  expect(translator.calls.backgroundCommands).toEqual(['npm start']);

  const kind = { type: 'shell_completed', shellId: '3', exitCode: 1 };
  log.add('system.notification', { content: 'It ended', kind }).say('It crashed', '0');
  expect(stepsOf(log, 'tool').at(-1)).toMatchObject({ id: 'a', exitCode: 1, failed: true });
  expect(stepsOf(log, 'turn')[3]?.id).not.toBe(first?.id);
});

test('a sub-agent’s rows are its own, and its parent’s call leads to them', () => {
  const log = new CopilotLog().prompt('Delegate').call('a', 'task', {});
  log.agentId = 'helper';
  log.add('subagent.started', { toolCallId: 'a' }).prompt('Help').askToRun('r', 'make');
  log.agentId = undefined;
  log.add('session.shutdown');
  expect(stepsOf(log, 'request')).toEqual([]);
  expect(stepsOf(log, 'tool').at(-1)).toMatchObject({ id: 'a', childSessionId: 's1/helper' });
  expect(stepsOf(log, 'request', new CopilotTranslator('s1', 'helper'))).toMatchObject([
    { action: 'start', label: 'Allow make' },
    { action: 'end', resolution: 'withdrawn' },
  ]);
});

test('a log is told from the other agents’ records', () => {
  const { rows } = new CopilotLog().prompt('One').say('Done');
  const formats = RECORD_FORMATS.filter((format) => rows.some(format.sessionIdOf));
  expect(formats.map(({ translator }) => translator('s'))).toEqual([expect.any(CopilotTranslator)]);
});

test('a patch’s diff gives each file, without the empty line that Copilot adds', () => {
  const diff = [
    '\ndiff --git a/p/old b/p/new\n--- a/p/old\n+++ b/p/new\n@@ -1,1 +1,1 @@\n--- a/x\n+++ b/x\n\n',
    '\ndiff --git a/p/drop b/dev/null\n--- a/p/drop\n+++ b/dev/null\n@@ -1,2 +0,0 @@\n-one\n-\n\n\n',
    '\ndiff --git a/C:/add b/C:/add\n--- a/dev/null\n+++ b/C:/add\n@@ -1,0 +1,2 @@\n+new\n+\n\n',
  ];
  expect(changesIn(diff.join(''))).toEqual([
    {
      type: 'patch',
      path: '/p/old',
      movedTo: '/p/new',
      patch: '@@ -1,1 +1,1 @@\n--- a/x\n+++ b/x\n',
    },
    { type: 'change', path: '/p/drop', action: 'delete', before: 'one\n', after: '' },
    { type: 'change', path: 'C:/add', before: null, after: 'new\n' },
  ]);
});
