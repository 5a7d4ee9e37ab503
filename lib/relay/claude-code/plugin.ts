import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { version } from '@/package.json';
import type { Agent } from '../agent';
import { readJson, writeJson } from '../state/files';
import { INSTALLED_PROGRAM, STATE_FOLDER } from '../state/paths';
import { ASKING_EVENTS, REPORTING_EVENTS } from './hook-events';
import { configFolder } from './status-file';

const MARKETPLACE = 'session-companion';
const PLUGIN = `companion@${MARKETPLACE}`;
/** Claude Code runs the hooks from this folder, so it must stay. */
const FOLDER = join(STATE_FOLDER, 'claude-code-plugin');
const WEEK_IN_SECONDS = 7 * 86_400;

const SettingsSchema = v.object({
  enabledPlugins: v.optional(v.record(v.string(), v.unknown()), {}),
  extraKnownMarketplaces: v.optional(v.record(v.string(), v.unknown()), {}),
});

function settingsFile(): string {
  return join(configFolder(), 'settings.json');
}

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * Prefers the Node that ran the setup, since a project's own may be too old, and stays quiet when
 * there is none. `exec` lets Claude Code's signals reach the hook.
 */
function hookCommand(): string {
  const program = quote(INSTALLED_PROGRAM);
  const run = `command -v "$node" >/dev/null && exec "$node" ${program} claude-code-hook`;
  return `[ -f ${program} ] && for node in ${quote(process.execPath)} node; do ${run}; done; exit 0`;
}

function writePlugin(): void {
  const hooksFor = (events: string[], timeout: number): [string, object][] =>
    events.map((event) => [
      event,
      [{ hooks: [{ type: 'command', command: hookCommand(), timeout }] }],
    ]);
  const description = 'Shows what Claude Code waits on in the Session Companion extension.';
  writeJson(join(FOLDER, '.claude-plugin/marketplace.json'), {
    name: MARKETPLACE,
    owner: { name: 'Session Companion' },
    plugins: [{ name: 'companion', source: './companion', description }],
  });
  writeJson(join(FOLDER, 'companion/.claude-plugin/plugin.json'), {
    name: 'companion',
    version,
    description,
  });
  writeJson(join(FOLDER, 'companion/hooks/hooks.json'), {
    hooks: Object.fromEntries([
      ...hooksFor(ASKING_EVENTS, WEEK_IN_SECONDS),
      ...hooksFor(REPORTING_EVENTS, 10),
    ]),
  });
}

/** Claude Code edits its own settings, so that we never merge or unmerge the user's file. */
function runClaude(...args: string[]): void {
  const { status, error, stderr, stdout } = spawnSync('claude', ['plugin', ...args], {
    encoding: 'utf8',
    // Away from any project, whose own settings would otherwise take part.
    cwd: homedir(),
  });
  if (status !== 0) {
    throw new Error(
      `“claude plugin ${args.join(' ')}” failed. ${error?.message ?? stderr + stdout}`,
    );
  }
}

/** Whether the user wants Claude Code watched. */
export function hasPluginFolder(): boolean {
  return existsSync(FOLDER);
}

export const plugin: NonNullable<Agent['plugin']> = {
  changes: () =>
    `Claude Code gets a plugin, kept in ${FOLDER}. It adds one entry each to “enabledPlugins” and “extraKnownMarketplaces” in ${settingsFile()}, and leaves your other settings and hooks alone.`,

  isInstalled: () =>
    hasPluginFolder() && readJson(settingsFile(), SettingsSchema)?.enabledPlugins[PLUGIN] === true,

  install(): void {
    writePlugin();
    runClaude('marketplace', 'add', FOLDER);
    runClaude('install', PLUGIN);
  },

  uninstall(): string[] {
    const settings = readJson(settingsFile(), SettingsSchema);
    if (settings && PLUGIN in settings.enabledPlugins) runClaude('uninstall', PLUGIN);
    if (settings?.extraKnownMarketplaces[MARKETPLACE])
      runClaude('marketplace', 'remove', MARKETPLACE);
    rmSync(FOLDER, { recursive: true, force: true });
    return [FOLDER];
  },
};
