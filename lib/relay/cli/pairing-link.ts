import { COMMAND, PAIRING_PATH } from '@/lib/protocol/relay';
import { CODE_MINUTES, Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';

/** Agents set these for the commands that they run. */
const AGENT_VARIABLES = [
  ...['AI_AGENT', 'CLAUDE_CODE_SESSION_ID', 'CODEX_THREAD_ID', 'CODEX_SESSION_ID', 'CODEX_CI'],
  ...['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID', 'OPENCODE', 'GEMINI_CLI', 'CURSOR_AGENT'],
];

export const NO_LINK_FOR_AGENTS = `An agent is running this command, so it prints no pairing link: a link would let the agent answer its own requests. The person must run “${COMMAND} pair” in a terminal of their own.`;

export const LINK_LIFE = `It works once, for ${CODE_MINUTES} minutes.`;

/** This stops a slip. A program that wants a link can unset the variables. */
export function isRunByAgent(): boolean {
  // An editor's own terminal can have CLAUDECODE too, but Claude Code's commands have no terminal.
  const isClaudeCode = Boolean(process.env.CLAUDECODE) && !process.stdin.isTTY;
  return isClaudeCode || AGENT_VARIABLES.some((name) => process.env[name]);
}

export function createPairingLink(port: number): string {
  return `http://127.0.0.1:${port}${PAIRING_PATH}#${new Pairings(STATE_FOLDER).createCode()}`;
}

/** What a person who is signed in over SSH must do before the link works. */
export function tunnelAdvice(port: number): string[] {
  if (!process.env.SSH_CONNECTION) return [];
  return [
    `If the browser is on another machine, first run there: ssh -N -L PORT:127.0.0.1:${port} THIS_MACHINE`,
    `PORT is any free port there. Put it in the link in place of ${port}.`,
  ];
}
