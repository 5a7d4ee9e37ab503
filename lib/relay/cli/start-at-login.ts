import { createInterface } from 'node:readline/promises';
import { loginItem } from '../platform/login-item';
import { readConfig, updateConfig } from '../state/config';
import { LAUNCHER } from '../state/installed-program';
import { isRunByAgent } from './pairing-link';

/** A script that runs in a terminal must not wait for ever. */
const ANSWER_TIMEOUT_MS = 30_000;

/** Nothing if nobody is there to answer. */
async function ask(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || isRunByAgent()) return undefined;
  // With `terminal` off, Ctrl+C ends the command as it does at any other moment.
  const reader = createInterface({ input: process.stdin, terminal: false });
  process.stdout.write(`${question} [y/N] `);
  const timeout = setTimeout(() => reader.close(), ANSWER_TIMEOUT_MS);
  const { value: answer } = await reader[Symbol.asyncIterator]().next();
  clearTimeout(timeout);
  reader.close();
  if (answer !== undefined) return /^\s*y(es)?\s*$/i.test(answer);
  console.log();
  return undefined;
}

/** Follows the flag, or else the earlier answer. With neither it asks, if a person is there. */
export async function setUpLogin(flag: boolean | undefined): Promise<void> {
  const item = loginItem();
  const earlier = readConfig().startsAtLogin;
  const isWanted = flag ?? earlier ?? (await ask('Start the relay whenever you log in?'));
  if (isWanted) item.add(LAUNCHER.path);
  else if (flag === false && item.exists()) item.remove();
  updateConfig({ startsAtLogin: isWanted });
  const state = item.exists()
    ? `on, by ${item.place}`
    : 'off. “setup --start-at-login” turns it on';
  console.log(`Start at login: ${state}.`);
}
