// The plugin's own files. Every profile of Claude Code runs the plugin from this one folder.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '@/package.json';
import { hookCommand } from '../../platform/node-command';
import { writeJson, writePrivateFile } from '../../state/files';
import { INSTALLED_PROGRAM, STATE_FOLDER } from '../../state/paths';
import { ASKING_EVENTS, NEWER_EVENTS, REPORTING_EVENTS } from '../hook-events';
import { HAS_MOD, modSource } from '../steering/mod-file';

export const MARKETPLACE = 'session-companion';
export const PLUGIN_ID = `companion@${MARKETPLACE}`;
export const MARKETPLACE_FOLDER = join(STATE_FOLDER, 'claude-code-plugin');
const PLUGIN_FOLDER = join(MARKETPLACE_FOLDER, 'companion');
const MANIFEST = join(PLUGIN_FOLDER, '.claude-plugin/plugin.json');
/** An open session keeps its hooks after an uninstall. They do nothing once this file is gone. */
const LAUNCHER = join(PLUGIN_FOLDER, 'hooks/hook.cjs');

const DESCRIPTION = 'Shows what Claude Code waits on in the Session Companion extension.';
const ASKING_TIMEOUT_SECONDS = 7 * 86_400;
const REPORTING_TIMEOUT_SECONDS = 10;

function hooksFor(events: string[], timeout: number): object {
  const hook = { type: 'command', ...hookCommand(LAUNCHER, 'claude-code-hook'), timeout };
  return Object.fromEntries(events.map((event) => [event, [{ hooks: [hook] }]]));
}

/**
 * Claude Code refuses a whole hooks file over one event that it does not know. Each of
 * `newerEvents` therefore has a file of its own, and an older program still runs the other hooks.
 */
export function writePluginFiles(newerEvents: string[]): void {
  const olderEvents = REPORTING_EVENTS.filter((event) => !NEWER_EVENTS.includes(event));
  const fileOf = (event: string): string => `./hooks/${event}.json`;

  // A Node that is too old to parse the program must not show an error in the terminal.
  writePrivateFile(
    LAUNCHER,
    `try { require(${JSON.stringify(INSTALLED_PROGRAM)}); } catch (e) {}\n`,
  );
  if (HAS_MOD) writePrivateFile(join(PLUGIN_FOLDER, 'hooks/mod.ts'), modSource());
  writeJson(join(PLUGIN_FOLDER, 'hooks/hooks.json'), {
    modules: HAS_MOD ? ['./mod.ts'] : undefined,
    hooks: {
      ...hooksFor(ASKING_EVENTS, ASKING_TIMEOUT_SECONDS),
      ...hooksFor(olderEvents, REPORTING_TIMEOUT_SECONDS),
    },
  });
  for (const event of newerEvents) {
    writeJson(join(PLUGIN_FOLDER, fileOf(event)), {
      hooks: hooksFor([event], REPORTING_TIMEOUT_SECONDS),
    });
  }
  writeJson(MANIFEST, {
    name: 'companion',
    version,
    description: DESCRIPTION,
    hooks: newerEvents.map(fileOf),
  });
  writeJson(join(MARKETPLACE_FOLDER, '.claude-plugin/marketplace.json'), {
    name: MARKETPLACE,
    owner: { name: 'Session Companion' },
    plugins: [{ name: 'companion', source: './companion', description: DESCRIPTION }],
  });
}

/** Whether the user wants Claude Code watched. */
export function hasPluginFiles(): boolean {
  return existsSync(MANIFEST);
}

/** An open session reports an error at every hook unless the plugin's folder still exists. */
export function removePluginFiles({ hasOpenSessions }: { hasOpenSessions: boolean }): void {
  const keepsFolder = hasOpenSessions && existsSync(PLUGIN_FOLDER);
  rmSync(MARKETPLACE_FOLDER, { recursive: true, force: true });
  if (keepsFolder) mkdirSync(PLUGIN_FOLDER, { recursive: true, mode: 0o700 });
}
