import { existsSync } from 'node:fs';
import { join } from 'node:path';

const PLATFORM = `${process.platform}-${process.arch}`;
// OpenCode's and Kilo's main packages are wrappers that install several of these at a time.
const OPENCODE_PLATFORM = PLATFORM.replace('win32', 'windows');

/** The real agents that the tests run, each pinned to one version. */
export const PROGRAMS = {
  'claude-code': { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  'claude-code-types': { name: '@anthropic-ai/claude-agent-sdk', version: '0.3.358' },
  codex: { name: '@openai/codex', version: '0.177.3' },
  copilot: { name: `@github/copilot-${PLATFORM}`, version: '1.0.102' },
  opencode: { name: `opencode-${OPENCODE_PLATFORM}`, version: '1.19.5' },
  kilo: { name: `@kilocode/cli-${OPENCODE_PLATFORM}`, version: '7.7.9' },
  'opencode-2': { name: `@opencode/cli-${PLATFORM}`, version: '2.2.5' },
};

export type ProgramId = keyof typeof PROGRAMS;

export function folderOf(id: ProgramId): string {
  return join(import.meta.dirname, '../../.cache', `${id}-${PROGRAMS[id].version}`);
}

/** The `node_modules` folder that holds a program. */
export function modulesOf(id: ProgramId): string {
  const modules = join(folderOf(id), 'node_modules');
  if (!existsSync(modules)) throw new Error(`${id} is missing. Run “npm run install:agents”.`);
  return modules;
}
