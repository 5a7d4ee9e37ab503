import { existsSync } from 'node:fs';
import which from 'which';
import { COMMAND } from '@/lib/protocol/relay';
import type { Agent, Plugin } from '../agent';
import {
  currentProfile,
  profilesOf,
  rememberProfile,
  savedProfiles,
  saveProfiles,
} from '../state/profiles';
import { attempt } from './attempt';

export function findProgram({ program, otherPlaces }: Agent): string | undefined {
  return [program, ...(otherPlaces?.() ?? [])]
    .map((place) => which.sync(place, { nothrow: true }))
    .find((path) => path !== null);
}

/** An editor or a desktop app brings a copy of its own, of which only the profile may show. */
export function isPresent(agent: Agent): boolean {
  return findProgram(agent) !== undefined || profilesOf(agent).some((path) => existsSync(path));
}

export function notFound({ program }: Agent): string {
  return `not found: no “${program}” is on the PATH or in its usual places.`;
}

/** This shell's profile, and those of earlier runs that still exist. */
export function profilesInUse(agent: Agent): string[] {
  const earlier = savedProfiles(agent).filter((profile) => existsSync(profile));
  return [...new Set([...earlier, currentProfile(agent)])];
}

function installPlugin(agent: Agent, plugin: Plugin, profile: string): void {
  const isNew = !plugin.isInstalled(profile);
  if (isNew) console.log(plugin.changes(profile));
  plugin.install(profile, findProgram(agent));
  const result = isNew ? 'installed. Restart the sessions that are open now' : 'up to date';
  console.log(`${agent.name}: the plugin in ${profile} is ${result}.`);
}

/** An opt-in plugin is installed only if it `isWanted`, and is otherwise only kept up to date. */
export async function connectAgent(
  agent: Agent,
  { isWanted }: { isWanted: boolean },
): Promise<void> {
  const { name, plugin } = agent;
  const current = rememberProfile(agent);
  if (!plugin) return console.log(`${name}: found. It needs nothing installed.`);
  for (const profile of profilesInUse(agent)) {
    await attempt(name, () => {
      if (!plugin.optIn || (isWanted && profile === current) || plugin.isInstalled(profile)) {
        installPlugin(agent, plugin, profile);
      } else if (profile === current) {
        console.log(`${name}: found. ${plugin.optIn} To add that: ${COMMAND} install ${agent.id}`);
      }
    });
  }
}

/** Removes the plugin from every profile, and lists what went. False if any still has it. */
export async function disconnectAgent(agent: Agent): Promise<boolean> {
  const { name, plugin } = agent;
  if (!plugin) return true;
  const profiles = profilesOf(agent);
  let isGone = true;
  for (const profile of profiles) {
    const hasWorked = await attempt(name, () => {
      for (const part of plugin.uninstall(profile, findProgram(agent))) {
        console.log(`Removed ${part}`);
      }
    });
    isGone &&= hasWorked;
  }
  const { shared } = plugin;
  if (!isGone || !shared || !existsSync(shared.folder)) return isGone;

  shared.remove(profiles);
  if (existsSync(shared.folder)) {
    console.log(
      `Emptied ${shared.folder}. ${name} sessions that are open now need the folder; delete it once they have ended.`,
    );
  } else {
    console.log(`Removed ${shared.folder}`);
    saveProfiles(agent, []);
  }
  return true;
}
