import { COMMAND } from '@/lib/protocol/relay';
import type { Agent } from '../agent';
import { findRelay } from '../server/find-relay';
import { startRelay } from '../server/start-relay';
import { checkConfig } from '../state/config';
import { installProgram } from '../state/installed-program';
import { Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';
import { connectAgent, isPresent, notFound } from './connect-agent';
import {
  createPairingLink,
  isRunByAgent,
  LINK_LIFE,
  NO_LINK_FOR_AGENTS,
  tunnelAdvice,
} from './pairing-link';
import { ensureRelay, stopRelay } from './relay-process';

export async function install(agent: Agent): Promise<void> {
  checkConfig();
  if (!isPresent(agent)) throw new Error(`${agent.name} was ${notFound(agent)}`);
  installProgram();
  await connectAgent(agent, { isWanted: true });
  // A relay that runs must learn of a new profile.
  if (await findRelay()) await ensureRelay();
}

export async function serve({ port }: { port?: number }): Promise<void> {
  console.log(`The relay is running on port ${await startRelay(port)}.`);
}

export async function start(): Promise<void> {
  console.log(`The relay is running on port ${(await ensureRelay()).port}.`);
}

export async function pair(): Promise<void> {
  if (isRunByAgent()) throw new Error(NO_LINK_FOR_AGENTS);
  const running = await findRelay();
  const { port } = running?.isResponding ? running : await ensureRelay();
  // The link alone goes to standard output, so that it can be piped to the clipboard.
  if (!running) console.error(`The relay was not running. It now is, on port ${port}.`);
  const paste = `Paste this into “Pairing link” in the extension's Settings. ${LINK_LIFE}`;
  console.error([paste, ...tunnelAdvice(port)].join('\n'));
  console.log(createPairingLink(port));
}

export async function revoke(id: string): Promise<void> {
  if (!new Pairings(STATE_FOLDER).revoke(id.trim())) {
    throw new Error(`No paired browser has the id “${id}”. “${COMMAND} status” lists them.`);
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
