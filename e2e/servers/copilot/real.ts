import { join } from 'node:path';
import { modulesOf, PROGRAMS } from '../programs';
import type { Home } from '../relay/home';
import { RealAgent } from '../relay/real-agent';
import { Scripts } from '../relay/script';
import { MCP_SERVER, Terminal } from '../relay/terminal';
import { chatCompletions } from './scripted-model';

export function copilotBinary(): string {
  return join(modulesOf('copilot'), PROGRAMS.copilot.name, 'copilot');
}

/** Puts Copilot CLI on the home's PATH, with no settings of the user's own. */
export async function prepareCopilot(home: Home): Promise<RealAgent> {
  const binary = copilotBinary();
  const scripts = new Scripts();
  const terminal = await Terminal.open(home, (request) => chatCompletions(scripts, request));
  terminal.install('copilot', binary);
  Object.assign(home.env, {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${terminal.modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: 'made-up-key-for-a-scripted-model',
    COPILOT_MODEL: 'scripted',
  });
  home.write('~/.copilot/config.json', { trustedFolders: [home.project] });
  const depot = { type: 'local', command: process.execPath, args: [MCP_SERVER], tools: ['*'] };
  home.write('~/.copilot/mcp-config.json', { mcpServers: { depot } });
  const launch = async (...args: string[]): Promise<void> => {
    await terminal.launch(binary, ...args);
    await terminal.shows(/❯/);
  };
  return new RealAgent(home, terminal, scripts, launch, () => terminal.close());
}
