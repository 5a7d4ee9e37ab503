// With the plugin, Claude Code does what it does without it, however it is started and whatever
// the relay does. Each test runs one script both ways, and compares all that came of it.
import { readdirSync, rmSync } from 'node:fs';
import { bash, call, delegate } from '../servers/claude-code/calls';
import { runHeadless } from '../servers/claude-code/headless';
import { claudeBinary, MANUAL_MODE } from '../servers/claude-code/real';
import type { Json } from '../servers/relay/client';
import type { Home } from '../servers/relay/home';
import type { RealAgent } from '../servers/relay/real-agent';
import { expect } from '../support/fixtures';
import { connectClient, test } from '../support/relay';

const PROMPT = 'Do the work';
const STREAM = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
const WITH_HOST = [...STREAM, '--permission-prompt-tool', 'stdio', ...MANUAL_MODE];

const hook = (command: string) => [{ hooks: [{ type: 'command', command }] }];
const ALLOW = { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } };
const OWN_HOOKS = JSON.stringify({
  hooks: {
    PermissionRequest: hook(
      `grep -q yes && echo '${JSON.stringify({ hookSpecificOutput: ALLOW })}'; exit 0`,
    ),
    Stop: hook(`[ -f vetoed ] || { touch vetoed; echo '{"decision":"block","reason":"Again"}'; }`),
  },
});

type Relay = 'running' | 'paused' | 'killed' | 'absent';

/** Puts the relay in a state, and returns what to do in mid-run and afterwards. */
async function putRelay(home: Home, state: Relay): Promise<{ midRun(): void; undo(): void }> {
  await home.companion(state === 'absent' ? 'stop' : 'pair');
  const signal = (name: string) => () => void process.kill(home.relayPid(), name);
  if (state === 'paused') signal('SIGSTOP')();
  return {
    midRun: state === 'killed' ? signal('SIGKILL') : () => {},
    undo: state === 'paused' ? signal('SIGCONT') : () => {},
  };
}

/** The files that a run made, which it also removes, and what the model was told of its calls. */
function takeEffects({ home, scripts }: RealAgent): object {
  const names = readdirSync(home.project).filter((name) => !name.startsWith('.'));
  const files = Object.fromEntries(names.map((name) => [name, home.read(name)]));
  for (const name of names) rmSync(home.path(name));
  const failures = JSON.parse(scripts.lastRequest)
    .messages.flatMap(({ content }: Json) => content)
    .filter(({ type }: Json) => type === 'tool_result')
    .map(({ is_error }: Json) => is_error === true);
  return { files, failures };
}

/** `run` starts the program on `PROMPT`. Resolves to what came of it without the plugin. */
async function expectSame(
  claude: RealAgent,
  ways: Record<string, { run(): Promise<object>; relays?: Relay[] }>,
  calls: object[][],
): Promise<Record<string, object>> {
  const { home, scripts } = claude;
  let midRun = () => {};
  const [first, ...rest] = calls as ReturnType<typeof bash>[];
  const begin = () => {
    midRun();
    return first;
  };
  scripts.add(PROMPT, [begin, ...rest]);
  const without: Record<string, object> = {};
  for (const [name, { run }] of Object.entries(ways))
    without[name] = { ...(await run()), ...takeEffects(claude) };

  // A person at the browser is when the relay is keenest to hold a hook.
  const client = await connectClient(home);
  await client.call('presence', { isLooking: true });
  for (const state of ['running', 'paused', 'killed', 'absent'] as const) {
    for (const [name, { run, relays = [] }] of Object.entries(ways)) {
      if (state !== 'running' && !relays.includes(state)) continue;
      const relay = await putRelay(home, state);
      midRun = relay.midRun;
      const outcome = await run().finally(relay.undo);
      expect({ ...outcome, ...takeEffects(claude) }, `${name}, relay ${state}`).toEqual(
        without[name],
      );
    }
  }
  return without;
}

const ALL: Relay[] = ['paused', 'killed', 'absent'];
const write = (home: Home) => call('Write', { file_path: home.path('notes'), content: 'Text' });

test('`claude -p` does the same with the plugin as without, in every mode', async ({
  claude,
  home,
}) => {
  const way = (args: string[], relays?: Relay[]) => ({
    run: () => runHeadless(claude, PROMPT, ...args),
    relays,
  });
  const ways = {
    manual: way(MANUAL_MODE, ALL),
    auto: way(['--permission-mode', 'auto']),
    edits: way(['--permission-mode', 'acceptEdits']),
    plan: way(['--permission-mode', 'plan']),
    ownHooks: way([...MANUAL_MODE, '--settings', OWN_HOOKS], ['paused']),
  };
  const calls = [bash('git init -q --bare .x; touch yes'), write(home), bash('touch no')];
  const done = { code: 0, stdout: ['That is done.'] };
  expect(await expectSame(claude, ways, calls)).toMatchObject({
    manual: { ...done, failures: [true, true, true] },
    auto: { ...done, failures: [false, false, false] },
    edits: { ...done, failures: [true, false, false] },
    plan: { ...done, failures: [false, true, false] },
    ownHooks: { ...done, failures: [false, true, true], files: { vetoed: '' } },
  });
});

test('an SDK’s run does the same with the plugin as without', async ({ claude }) => {
  claude.scripts.add('Help', [bash('touch helped')]);
  const ways = {
    alone: { run: () => runHeadless(claude, PROMPT, ...STREAM, ...MANUAL_MODE) },
    withHost: { run: () => runHeadless(claude, PROMPT, ...WITH_HOST), relays: ALL },
  };
  const calls = [
    ...[bash('touch yes'), bash('touch no'), call('mcp__depot__survey', {})],
    delegate('Help', { run_in_background: false }),
  ];
  expect(await expectSame(claude, ways, calls)).toMatchObject({
    alone: { code: 0, failures: [true, true, true, false] },
    withHost: {
      files: { yes: '', helped: '' },
      stdout: expect.arrayContaining(['asks elicitation']),
    },
  });
});

test('a terminal does the same with the plugin as without, with a sub-agent in the background', async ({
  claude,
  home,
}) => {
  const { terminal, scripts } = claude;
  scripts.add('Help', [bash('touch helped')]);
  async function run(): Promise<object> {
    const command = [claudeBinary(), ...MANUAL_MODE, PROMPT];
    await terminal.launch('sh', '-c', '"$@"; echo $? > code', 'sh', ...command);
    for (const file of ['yes', 'helped']) {
      await terminal.pressAt(
        new RegExp(`touch ${file}.*Do you want to proceed`, 's'),
        'Enter',
        () => home.read(file) === '',
      );
    }
    await terminal.shows(/Agent "Helper" finished.*· done/s);
    const complaints = (await terminal.screen()).match(/.*(hook|error|fail|companion).*/gi);
    await terminal.submit('/exit', () => home.read('code'));
    await terminal.kill();
    return { complaints };
  }
  const calls = [bash('touch yes'), delegate('Help')];
  expect(await expectSame(claude, { terminal: { run, relays: ALL } }, calls)).toMatchObject({
    terminal: { complaints: null, files: { yes: '', helped: '', code: '0\n' } },
  });
});
