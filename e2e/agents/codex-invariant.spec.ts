// With the relay, Codex does what it does without it, whatever the relay does. The test runs one
// script in the terminal and in `codex exec`, both ways, and compares all that came of it.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { askAside, DIALOG, escalated, patch, run } from '../servers/codex/calls';
import { codexBinary, READY } from '../servers/codex/real';
import type { Json } from '../servers/relay/client';
import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_WORDS } from '../servers/relay/script';
import { expect } from '../support/fixtures';
import { connectClient, test } from '../support/relay';

const PROMPT = 'Do the work';

/** The files that a run made, which it also removes, and what reached the model's server. */
function takeEffects({ home, scripts }: RealAgent): object {
  const names = readdirSync(home.project).filter((name) => !name.startsWith('.'));
  const files = Object.fromEntries(names.map((name) => [name, home.read(name)]));
  for (const name of names) rmSync(home.path(name));
  const told = JSON.parse(scripts.lastRequest)
    .input.filter(({ type }: Json) => type?.endsWith('_output'))
    .map(({ output }: Json) =>
      JSON.stringify(output).replace(/(Wall time|chunk_id\W+|seconds\W+) ?[\w.-]+/g, ''),
    );
  const client = ['originator', 'user-agent'].map((name) => scripts.lastHeaders?.get(name));
  return { files, told, client };
}

/** Runs a shell command in the terminal, and resolves to its exit code once `use` has ended it. */
async function exitCodeOf(
  { home, terminal }: RealAgent,
  command: string,
  use?: () => Promise<void>,
) {
  const file = join(home.root, 'code');
  rmSync(file, { force: true });
  await terminal.launch('sh', '-c', `${command}; echo $? > ${file}`);
  await use?.();
  await expect.poll(() => home.read(file), { intervals: [25], timeout: 60_000 }).toBeTruthy();
  await terminal.kill();
  return Number(home.read(file));
}

async function runExec(codex: RealAgent): Promise<object> {
  const file = join(codex.home.root, 'output');
  const code = await exitCodeOf(codex, `${codexBinary()} exec '${PROMPT}' > ${file} < /dev/null`);
  return { code, output: codex.home.read(file), ...takeEffects(codex) };
}

/** `onReady` is called once the terminal has joined the daemon. */
async function runTerminal(codex: RealAgent, onReady?: () => Promise<unknown>): Promise<object> {
  const { terminal } = codex;
  let output: string[] | null = null;
  const code = await exitCodeOf(codex, codexBinary(), async () => {
    await terminal.shows(READY);
    await onReady?.();
    await terminal.submit(PROMPT, async () => DIALOG.test(await terminal.screen()));
    await terminal.pressAt(DIALOG, 'y', async () => /Worked for/.test(await terminal.screen()));
    output = (await terminal.screen()).match(/^[•?■] .*/gm);
    await terminal.submit('/quit', () => true);
  });
  return { code, output, ...takeEffects(codex) };
}

test('Codex does the same with the relay running, paused, killed or absent', async ({
  codex,
  home,
}) => {
  let midRun = () => {};
  const begin = () => {
    midRun();
    return patch('*** Add File: notes', '+Text');
  };
  const rest = [askAside('Which database?'), escalated('touch yes'), run('cat notes')];
  codex.scripts.add(PROMPT, [begin, ...rest]);
  const without = { terminal: await runTerminal(codex), exec: await runExec(codex) };
  expect(without).toMatchObject({
    terminal: {
      ...{ code: 0, files: { notes: 'Text\n', yes: '' } },
      output: expect.arrayContaining([`• ${LAST_WORDS}`]),
      client: ['codex-tui', expect.any(String)],
    },
    exec: { code: 0, output: `${LAST_WORDS}\n`, files: { notes: 'Text\n' } },
  });

  const client = await connectClient(home);
  const signal = (name: string) => void process.kill(home.relayPid(), name);
  /** Starts the relay anew, so that it is the daemon's latest client. */
  const join = async () => {
    await home.companion('stop');
    await home.pairingLink();
    expect(await client.sessions()).not.toEqual([]);
  };
  const runs = {
    terminal: () => runTerminal(codex, join),
    exec: () => join().then(() => runExec(codex)),
  };
  for (const [state, sent] of [['running'], ['paused', 'SIGSTOP'], ['killed', 'SIGKILL']]) {
    midRun = () => sent && signal(sent);
    for (const way of ['terminal', 'exec'] as const) {
      const outcome = await runs[way]().finally(() => state === 'paused' && signal('SIGCONT'));
      expect(outcome, `${way}, relay ${state}`).toEqual(without[way]);
    }
  }
});
