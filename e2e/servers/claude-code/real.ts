import { join } from 'node:path';
import { modulesOf } from '../programs';
import type { Home } from '../relay/home';
import { RealAgent } from '../relay/real-agent';
import { Scripts } from '../relay/script';
import { MCP_SERVER, Terminal } from '../relay/terminal';
import { messagesApi } from './scripted-model';

const KEY = 'made-up-key-for-a-scripted-model';
const OFFLINE_SWITCHES = [
  'DISABLE_AUTOUPDATER',
  'DISABLE_ERROR_REPORTING',
  'DISABLE_TELEMETRY',
  'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
  'CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL',
];

/** A fresh install starts in auto mode, which asks little. */
export const MANUAL_MODE = ['--permission-mode', 'manual'];

export function claudeBinary(): string {
  const modules = modulesOf('claude-code');
  return join(modules, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);
}

/** Puts Claude Code on the home's PATH, past its first-run questions. */
export async function prepareClaudeCode(home: Home): Promise<RealAgent> {
  const binary = claudeBinary();
  const scripts = new Scripts();
  const terminal = await Terminal.open(home, (request) => messagesApi(scripts, request));
  terminal.install('claude', binary);
  Object.assign(home.env, Object.fromEntries(OFFLINE_SWITCHES.map((name) => [name, '1'])), {
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: terminal.modelUrl,
    CLAUDE_CODE_TMPDIR: home.env.TMPDIR,
  });
  home.write('~/.claude.json', {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY.slice(-20)] },
    projects: { [home.project]: { hasTrustDialogAccepted: true } },
    mcpServers: { depot: { command: 'node', args: [MCP_SERVER] } },
  });
  const launch = async (...args: string[]): Promise<void> => {
    await terminal.launch(binary, ...args);
    await terminal.shows(/❯/);
  };
  return new RealAgent(home, terminal, scripts, launch, () => terminal.close());
}
