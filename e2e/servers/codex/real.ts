import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { modulesOf } from '../programs';
import type { Home } from '../relay/home';
import { RealAgent } from '../relay/real-agent';
import { Scripts } from '../relay/script';
import { MCP_SERVER, Terminal } from '../relay/terminal';
import { responsesApi } from './scripted-model';

/** The status line, which names the model once a session is open. */
export const READY = /GPT-\S+ \w+ · /;
/** By default Codex edits the project's files without asking. */
export const READ_ONLY = ['--sandbox', 'read-only'];

export function codexBinary(): string {
  const modules = modulesOf('codex');
  const vendor = join(modules, `@openai/codex-${process.platform}-${process.arch}/vendor`);
  return join(vendor, readdirSync(vendor)[0] ?? '', 'bin/codex');
}

function configOf(home: Home, modelUrl: string): string {
  return `
model_provider = "test"
model_providers.test = { name = "Test", base_url = "${modelUrl}/v1", env_key = "TEST_KEY", wire_api = "responses" }
projects."${home.project}".trust_level = "trusted"
mcp_servers.depot = { command = "${process.execPath}", args = ["${MCP_SERVER}"] }

# Each of these would reach for the network.
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false }
`;
}

/** Puts Codex on the home's PATH. It has its default model and settings. Its first launch starts its daemon. */
export async function prepareCodex(home: Home): Promise<RealAgent> {
  const binary = codexBinary();
  const scripts = new Scripts();
  const terminal = await Terminal.open(home, (request) => responsesApi(scripts, request));
  terminal.install('codex', binary);
  home.env.TEST_KEY = 'made-up-key-for-a-scripted-model';
  home.write('~/.codex/config.toml', configOf(home, terminal.modelUrl));
  home.write('~/.codex/app-server-daemon/settings.json', {
    updater: { autoUpdateEnabled: false },
    shutdownGraceSeconds: 1,
  });
  const launch = async (...args: string[]): Promise<void> => {
    await terminal.launch(binary, ...args);
    await terminal.shows(READY);
  };
  const close = async (): Promise<void> => {
    await terminal.close();
    await home.run('codex', 'app-server', 'daemon', 'stop');
  };
  return new RealAgent(home, terminal, scripts, launch, close);
}
