import { existsSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agent } from '../agent';
import { agents } from '../agents';
import { loginItem } from '../platform/login-item';
import { removeLauncher } from '../platform/node-command';
import { findRelay } from '../server/find-relay';
import { checkConfig } from '../state/config';
import { extensionFolder } from '../state/extension-folder';
import { LAUNCHER } from '../state/installed-program';
import { STATE_FOLDER } from '../state/paths';
import { attempt } from './attempt';
import { disconnectAgent } from './connect-agent';
import { stopRelay } from './relay-process';

function remove(path: string): void {
  // Windows holds on to a file for a moment after the process that had it open has ended.
  rmSync(path, { recursive: true, force: true, maxRetries: 10 });
  console.log(`Removed ${path}`);
}

function removeLoginItem(): void {
  const item = loginItem();
  if (!item.exists()) return;
  item.remove();
  console.log(`Removed ${item.place}`);
}

async function stopRunningRelay(): Promise<void> {
  const running = await findRelay();
  if (!running) return;
  await stopRelay(running);
  console.log('Stopped the relay');
}

function removeFiles(): void {
  const { path, isOwn } = extensionFolder();
  if (!isOwn) console.log(`Left ${path}, which setup did not make.`);
  else if (existsSync(path)) remove(path);
  if (!existsSync(STATE_FOLDER)) {
    console.log(`${STATE_FOLDER} is gone already.`);
    return;
  }

  const inUse = agents.map(({ plugin }) => plugin?.shared?.folder);
  const entries = readdirSync(STATE_FOLDER).map((name) => join(STATE_FOLDER, name));
  const unused = entries.filter((entry) => !inUse.includes(entry));
  for (const entry of unused) if (entry !== LAUNCHER.path) remove(entry);
  const withFolder = unused.length === entries.length;
  // Windows cannot remove a process's working folder.
  process.chdir(homedir());
  removeLauncher(LAUNCHER.path, { withFolder });
  if (unused.includes(LAUNCHER.path)) console.log(`Removed ${LAUNCHER.path}`);
  if (withFolder) console.log(`Removed ${STATE_FOLDER}`);
}

async function uninstallAll(): Promise<void> {
  const results: boolean[] = [];
  for (const agent of agents) results.push(await disconnectAgent(agent));
  results.push(await attempt('Start at login', removeLoginItem));
  results.push(await attempt('Relay', stopRunningRelay));
  if (results.includes(false)) {
    throw new Error(`${STATE_FOLDER} stays, so that you can run uninstall again.`);
  }
  removeFiles();
  console.log('\nOne step is left: remove Session Companion from your browser’s extensions.');
}

export async function uninstall(agent?: Agent): Promise<void> {
  checkConfig();
  if (!agent) return uninstallAll();
  if (await disconnectAgent(agent)) {
    console.log(`Nothing of Session Companion is installed in ${agent.name} now.`);
  }
}
