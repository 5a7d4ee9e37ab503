import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Agent } from '../agent';
import { readConfig, updateConfig } from './config';

type Profiled = Pick<Agent, 'id' | 'profile'>;

export function defaultProfile({ profile }: Profiled): string {
  return join(homedir(), profile.folder);
}

/** The profile that the agent would use if it were started from this shell. */
export function currentProfile(agent: Profiled): string {
  return resolve(process.env[agent.profile.variable] || defaultProfile(agent));
}

export function savedProfiles({ id }: Profiled): string[] {
  return readConfig().profiles[id] ?? [];
}

/** Every profile that may be in use, with the default one first. */
export function profilesOf(agent: Profiled): string[] {
  return [...new Set([defaultProfile(agent), ...savedProfiles(agent), currentProfile(agent)])];
}

export function saveProfiles({ id }: Profiled, profiles: string[]): void {
  updateConfig({ profiles: { ...readConfig().profiles, [id]: [...new Set(profiles)] } });
}

export function rememberProfile(agent: Profiled): string {
  saveProfiles(agent, [...savedProfiles(agent), currentProfile(agent)]);
  return currentProfile(agent);
}
