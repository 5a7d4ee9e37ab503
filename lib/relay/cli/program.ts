import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '@/package.json';
import type { Agent } from '../agent';
import { agents } from '../agents';
import { messageOf } from '../core/refusal';
import { install, pair, revoke, serve, start, stop } from './commands';
import { setup } from './setup';
import { status } from './status';
import { uninstall } from './uninstall';

const AGENT_IDS = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
  agents.map(({ id }) => id),
);

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number up to 65535.');
}

/** A shell leaves `~` as it is inside quotes, and PowerShell always does. */
function readFolder(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It must name a folder.');
  return resolve(text.trim().replace(/^~(?=$|[\\/])/, homedir));
}

function readAgent(id: string): Agent {
  const agent = agents.find((one) => one.id === id);
  if (agent) return agent;
  throw new InvalidArgumentError(`It must be ${AGENT_IDS}.`);
}

export async function runProgram(): Promise<void> {
  const program = new Command('session-companion')
    .description(
      'Installs the Session Companion browser extension, and relays terminal agents to it.',
    )
    .version(version)
    .showHelpAfterError('“--help” lists the commands.');
  const add = (name: string, description: string): Command =>
    program.command(name).description(description);
  const port = new Option('--port <number>', 'listen here from now on; 0 takes a free port');
  port.argParser(readPort);

  add('setup', 'install or update everything, and print a pairing link')
    .addOption(port)
    .option('--extension <folder>', 'keep the extension in this folder from now on', readFolder)
    .option('--start-at-login', 'start the relay whenever you log in')
    .option('--no-start-at-login', 'do not, and do not ask')
    .action(setup);
  add('start', 'start the relay in the background').action(start);
  add('serve', 'run the relay in the foreground').addOption(port).action(serve);
  add('pair', 'print a link that pairs one browser').action(pair);
  add('revoke', 'unpair a browser').argument('<id>', 'as status shows it').action(revoke);
  add('status', 'say what is running, connected and paired').action(status);
  add('stop', 'stop the relay').action(stop);
  add('install', "install an agent's plugin")
    .argument('<agent>', AGENT_IDS, readAgent)
    .action(install);
  add('uninstall', "remove all that setup made, or one agent's plugin")
    .argument('[agent]', AGENT_IDS, readAgent)
    .action(uninstall);

  try {
    await program.parseAsync();
  } catch (error) {
    console.error(messageOf(error).trim());
    process.exit(1);
  }
}
