import { applyPatch } from 'diff';
import { prepareClaudeCode } from '../servers/claude-code/real';
import { prepareCodex } from '../servers/codex/real';
import { prepareCopilot } from '../servers/copilot/real';
import { type Json, RelayClient } from '../servers/relay/client';
import { Home } from '../servers/relay/home';
import type { RealAgent } from '../servers/relay/real-agent';
import type { Extension } from './extension';
import { test as base, button, expect, needs } from './fixtures';

interface Fixtures {
  home: Home;
  /** On the home's PATH, and not yet launched. */
  claude: RealAgent;
  codex: RealAgent;
  copilot: RealAgent;
}

function agentFixture(prepare: (home: Home) => Promise<RealAgent>) {
  return async ({ home }: Pick<Fixtures, 'home'>, use: (agent: RealAgent) => Promise<void>) => {
    needs('tmux', 'git');
    const agent = await prepare(home);
    await use(agent);
    const { status, expectedStatus } = test.info();
    if (status !== expectedStatus) console.log((await agent.terminal.screen()).trim());
    await agent.close();
  };
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async home({}, use) {
    const home = new Home();
    await use(home);
    const log = home.read('~/.session-companion/relay.log') ?? '';
    await home.close();
    expect(log, "the relay's log").not.toMatch(/^\s+at /m);
  },
  claude: agentFixture(prepareClaudeCode),
  codex: agentFixture(prepareCodex),
  copilot: agentFixture(prepareCopilot),
});

/** Sets the relay up, and pairs a client that listens to it. */
export async function connectClient(home: Home): Promise<RelayClient> {
  const client = await RelayClient.pair(await home.setUp());
  await client.listen();
  return client;
}

/** Pastes a pairing link into the options page. */
export async function pairExtension(
  extension: Extension,
  link: string,
  tooltip = 'Nothing waiting',
): Promise<void> {
  const options = await extension.open('/options.html');
  await options.getByRole('textbox', { name: 'Pairing link' }).fill(link);
  await button(options, 'Pair').click();
  await expect.poll(() => extension.tooltip()).toContain(tooltip);
  await options.close();
}

/** What a card says that each of its files will hold, by path. Call it before answering. */
export function promisedFiles(home: Home, request: Json): Record<string, string | undefined> {
  const files: Record<string, string | undefined> = {};
  for (const change of request.details.filter((detail: Json) => detail.path)) {
    const before = home.read(change.path);
    if (change.type === 'change') expect(change.before ?? undefined).toBe(before);
    const after =
      change.type === 'change'
        ? change.after
        : applyPatch(before ?? '', change.patch, { autoConvertLineEndings: false });
    files[change.path] = undefined;
    if (change.action !== 'delete') files[change.movedTo ?? change.path] = after;
  }
  return files;
}

export async function expectFiles(
  home: Home,
  files: Record<string, string | undefined>,
): Promise<void> {
  const read = (): object =>
    Object.fromEntries(Object.keys(files).map((path) => [path, home.read(path)]));
  await expect.poll(read, { intervals: [25] }).toEqual(files);
}
