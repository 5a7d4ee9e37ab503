import { COMMAND } from '@/lib/protocol/relay';
import { agents } from '../agents';
import { findRelay } from '../server/find-relay';
import { checkConfig } from '../state/config';
import {
  chooseExtensionFolder,
  extensionFolder,
  extensionVersionIn,
  installExtension,
} from '../state/extension-folder';
import { installProgram } from '../state/installed-program';
import { Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';
import { readRunState } from '../state/run-state';
import { attempt } from './attempt';
import { connectAgent, isPresent, notFound } from './connect-agent';
import {
  createPairingLink,
  isRunByAgent,
  LINK_LIFE,
  NO_LINK_FOR_AGENTS,
  tunnelAdvice,
} from './pairing-link';
import { ensureRelay } from './relay-process';
import { setUpLogin } from './start-at-login';

export interface SetupOptions {
  port?: number;
  extension?: string;
  startAtLogin?: boolean;
}

const LOADED_ELSEWHERE = [
  'Already loaded it from another folder? Chrome ties your data to that folder, so do not load',
  'a second copy. Run setup again with “--extension FOLDER”, which updates it there.',
];

function loadStep(folder: string, isUpdate: boolean): string[] {
  if (!extensionVersionIn(folder)) {
    return ['Load the extension. This copy of the command has none: run setup from the package.'];
  }
  const load = ['turn on Developer mode, press “Load unpacked” and choose:', '', `  ${folder}`];
  if (isUpdate) {
    const reload = 'On chrome://extensions, press the reload arrow of Session Companion.';
    return [reload, `If it is not there, ${load.join('\n')}`];
  }
  return [
    `Open chrome://extensions, ${load.join('\n')}`,
    '',
    'To type a path in that dialog, press Ctrl+L, or Cmd+Shift+G on macOS.',
    ...LOADED_ELSEWHERE,
  ];
}

function pairStep(port: number, isPaired: boolean): string[] {
  if (isRunByAgent()) return [NO_LINK_FOR_AGENTS];
  const paste = isPaired
    ? 'Paired browsers stay paired. For another, paste this into “Pairing link” in its Settings.'
    : 'Paste this into “Pairing link” on the page that opens.';
  return [paste, LINK_LIFE, ...tunnelAdvice(port), '', `  ${createPairingLink(port)}`];
}

function printSteps(steps: string[][]): void {
  console.log('\nWhat is left to do in the browser:');
  for (const [index, lines] of steps.entries()) {
    console.log(`\n${index + 1}. ${lines.join('\n').replace(/\n(?=.)/g, '\n   ')}`);
  }
  console.log();
}

export async function setup({ port, extension, startAtLogin }: SetupOptions): Promise<void> {
  checkConfig();
  if (extension) chooseExtensionFolder(extension);
  installProgram();
  console.log(`Session Companion keeps its files in ${STATE_FOLDER}.`);
  console.log(`From now on its command is ${COMMAND}\n`);

  const { path: folder } = extensionFolder();
  const isUpdate = extensionVersionIn(folder) !== undefined;
  await attempt('Extension', installExtension);
  for (const agent of agents) {
    await attempt(agent.name, () =>
      isPresent(agent)
        ? connectAgent(agent, { isWanted: false })
        : console.log(`${agent.name}: ${notFound(agent)}`),
    );
  }
  await attempt('Start at login', () => setUpLogin(startAtLogin));
  const earlierPort = readRunState()?.port;
  await attempt('Relay', () => ensureRelay(port));

  const relay = await findRelay();
  if (!relay) return;
  console.log(`The relay is running on port ${relay.port}.`);
  const isPaired = relay.port === earlierPort && new Pairings(STATE_FOLDER).list().length > 0;
  printSteps([loadStep(folder, isUpdate), pairStep(relay.port, isPaired)]);
  if (process.exitCode) console.error('A step above failed. Mend it, and run setup again.');
}
