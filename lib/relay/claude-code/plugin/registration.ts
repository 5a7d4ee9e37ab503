// The plugin's entries in one profile of Claude Code.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { asArray, asRecord, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { messageOf } from '../../core/refusal';
import { runProgram } from '../../platform/programs';
import { defaultProfile } from '../../state/profiles';
import { PROFILED } from '../installation';
import { MARKETPLACE, MARKETPLACE_FOLDER, PLUGIN_ID } from './files';

export function settingsFile(profile: string): string {
  return join(profile, 'settings.json');
}

/** A missing or empty file reads as empty. A damaged one throws, so that it is never overwritten. */
function readSettings(file: string): JsonRecord {
  try {
    return asRecord(JSON.parse((existsSync(file) && readFileSync(file, 'utf8').trim()) || '{}'));
  } catch (error) {
    throw new Error(`${file} cannot be read. Mend it, and try again. ${messageOf(error)}`);
  }
}

/** Writes in place, because the file may be a link into the user's dotfiles. */
function editSettings(file: string, edit: (settings: JsonRecord) => void): void {
  const settings = readSettings(file);
  const before = JSON.stringify(settings);
  edit(settings);
  if (JSON.stringify(settings) === before) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(settings, null, 2)}\n`);
}

function runPluginCommand(program: string, profile: string, ...args: string[]): string {
  // With the variable set, even to the default, Claude Code keeps its `.claude.json` elsewhere.
  const folder = profile === defaultProfile(PROFILED) ? undefined : profile;
  return runProgram(program, ['plugin', ...args], {
    env: { ...process.env, [PROFILED.profile.variable]: folder },
    // Away from any project, whose own settings would otherwise take part.
    cwd: homedir(),
  });
}

export function entriesIn(profile: string): { plugin?: unknown; marketplace?: unknown } {
  const { enabledPlugins, extraKnownMarketplaces } = readSettings(settingsFile(profile));
  return {
    plugin: asRecord(enabledPlugins)[PLUGIN_ID],
    marketplace: asRecord(extraKnownMarketplaces)[MARKETPLACE],
  };
}

/** Claude Code edits its own settings. We do so only where its command was not found. */
export function register(profile: string, program: string | undefined): void {
  if (program) {
    runPluginCommand(program, profile, 'marketplace', 'add', MARKETPLACE_FOLDER);
    runPluginCommand(program, profile, 'install', PLUGIN_ID);
    return;
  }
  editSettings(settingsFile(profile), (settings) => {
    settings.enabledPlugins = { ...asRecord(settings.enabledPlugins), [PLUGIN_ID]: true };
    settings.extraKnownMarketplaces = {
      ...asRecord(settings.extraKnownMarketplaces),
      [MARKETPLACE]: { source: { source: 'directory', path: MARKETPLACE_FOLDER } },
    };
  });
}

export function reportsLoadError(profile: string, program: string): boolean {
  const plugins = asArray(parseJson(runPluginCommand(program, profile, 'list', '--json')));
  return plugins.map(asRecord).some(({ id, errors }) => id === PLUGIN_ID && asArray(errors)[0]);
}

/** Works without Claude Code, which may be gone by now. False if the profile had no entry of ours. */
export function unregister(profile: string): boolean {
  const { plugin, marketplace } = entriesIn(profile);
  if (plugin === undefined && !marketplace) return false;
  editSettings(settingsFile(profile), ({ enabledPlugins, extraKnownMarketplaces }) => {
    delete asRecord(enabledPlugins)[PLUGIN_ID];
    delete asRecord(extraKnownMarketplaces)[MARKETPLACE];
  });
  editSettings(join(profile, 'plugins/known_marketplaces.json'), (known) => {
    delete known[MARKETPLACE];
  });
  editSettings(join(profile, 'plugins/installed_plugins.json'), ({ plugins }) => {
    delete asRecord(plugins)[PLUGIN_ID];
  });
  rmSync(join(profile, 'plugins/cache', MARKETPLACE), { recursive: true, force: true });
  return true;
}
