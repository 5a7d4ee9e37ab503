import which from 'which';
import { PAIRING_PATH } from '@/lib/backends/relay/manifest';
import type { Agent } from '../agent';
import { agents } from '../agents';
import { startRelay } from '../server/start-relay';
import { installProgram } from '../state/installed-program';
import { CODE_MINUTES, Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';
import { currentProfile, rememberProfile } from '../state/profiles';
import { ensureRelay, findRelay, stopRelay } from './relay-process';

function pairingLink(port: number): string {
  return `http://127.0.0.1:${port}${PAIRING_PATH}#${new Pairings(STATE_FOLDER).createCode()}`;
}

const HOW_TO_PAIR = `Paste this into “Pairing link” in the extension's Settings. It works once, for ${CODE_MINUTES} minutes.`;

export function isOnPath({ program }: Agent): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

export function install(agent: Agent): void {
  if (!isOnPath(agent))
    throw new Error(`${agent.name} was not found: no “${agent.program}” is on the PATH.`);
  const profile = rememberProfile(agent);
  if (!agent.plugin) {
    console.log(`${agent.name} was found, and needs nothing installed.`);
    return;
  }
  console.log(agent.plugin.changes(profile));
  installProgram();
  agent.plugin.install(profile, agent.program);
  console.log(`Installed. Restart the ${agent.name} sessions that are open now.`);
}

export function uninstall(agent: Agent): void {
  const { name, plugin } = agent;
  plugin?.uninstall(currentProfile(agent), agent.program);
  plugin?.shared?.remove([currentProfile(agent)]);
  console.log(`Nothing of Session Companion is installed in ${name} now.`);
}

export async function setup({ port }: { port?: number }): Promise<void> {
  console.log(`The relay keeps its files in ${STATE_FOLDER}.`);
  for (const agent of agents) {
    if (isOnPath(agent)) install(agent);
    else console.log(`${agent.name} was not found. Run setup again once it is on the PATH.`);
  }
  const relay = await ensureRelay(port);
  console.log(`The relay is running on port ${relay.port}.`);
  console.log(`\n${HOW_TO_PAIR}\n\n  ${pairingLink(relay.port)}\n`);
}

export async function serve({ port }: { port?: number }): Promise<void> {
  const running = await findRelay();
  if (running) {
    throw new Error(
      `A relay is running already, on port ${running.port}. “session-companion stop” ends it.`,
    );
  }
  console.log(`The relay is running on port ${await startRelay(port)}.`);
}

export async function pair(): Promise<void> {
  const running = await findRelay();
  const relay = running ?? (await ensureRelay());
  // The link alone goes to standard output, so that it can be piped to the clipboard.
  if (!running) console.error(`The relay was not running. It now is, on port ${relay.port}.`);
  console.error(HOW_TO_PAIR);
  console.log(pairingLink(relay.port));
}

export async function revoke(id: string): Promise<void> {
  if (!new Pairings(STATE_FOLDER).revoke(id)) {
    throw new Error(`No paired browser has the id “${id}”. “session-companion status” lists them.`);
  }
  // Its ping has the relay close that browser's socket.
  await findRelay();
  console.log(`Browser ${id} can no longer see or answer anything.`);
}

export async function stop(): Promise<void> {
  const running = await findRelay();
  if (running) await stopRelay(running);
  console.log(running ? 'The relay has stopped.' : 'The relay is not running.');
}
