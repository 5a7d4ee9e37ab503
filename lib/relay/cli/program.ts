import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '@/package.json';
import type { Agent } from '../agent';
import { agents } from '../agents';
import { messageOf } from '../core/refusal';
import { install, pair, revoke, serve, setup, stop, uninstall } from './commands';
import { status } from './status';

const AGENT_IDS = agents.map(({ id }) => id).join(' or ');

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number up to 65535.');
}

function readAgent(id: string): Agent {
  const agent = agents.find((one) => one.id === id);
  if (agent) return agent;
  throw new InvalidArgumentError(`It must be ${AGENT_IDS}.`);
}

export async function runProgram(): Promise<void> {
  const program = new Command('session-companion')
    .description('Relays Claude Code and Codex to the Session Companion browser extension.')
    .version(version)
    .showHelpAfterError('“session-companion --help” lists the commands.');
  const add = (name: string, description: string): Command =>
    program.command(name).description(description);
  const port = new Option('--port <number>', 'listen here from now on; 0 takes a free port');
  port.argParser(readPort);

  add('setup', 'connect the agents, start the relay and print a pairing link')
    .addOption(port)
    .action(setup);
  add('serve', 'run the relay in the foreground').addOption(port).action(serve);
  add('pair', 'print a link that pairs one browser').action(pair);
  add('revoke', 'unpair a browser').argument('<id>', 'as status shows it').action(revoke);
  add('status', 'say what is running, connected and paired').action(status);
  add('stop', 'stop the relay').action(stop);
  add('install', "install an agent's plugin")
    .argument('<agent>', AGENT_IDS, readAgent)
    .action(install);
  add('uninstall', "remove an agent's plugin")
    .argument('<agent>', AGENT_IDS, readAgent)
    .action(uninstall);

  try {
    await program.parseAsync();
  } catch (error) {
    console.error(messageOf(error).trim());
    process.exit(1);
  }
}
