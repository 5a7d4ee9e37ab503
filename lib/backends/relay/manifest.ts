import type { Manifest } from '@/lib/model/connection';
import { COMMAND, PAIRING_PATH } from '@/lib/protocol/relay';

const AGENTS = ['Claude Code', 'Codex', 'GitHub Copilot CLI'];
const INSTRUCTION =
  'It prints a new link. The command is there once you have run “npx <package or git URL> setup”, which also connects this agent.';

export const manifest: Manifest = {
  label: 'Relay',
  keepsPath: false,
  secret: { label: 'Token', required: true },
  notes: [
    {
      text: 'The relay connects Claude Code, Codex and Copilot CLI. Pairing fills in its address and token: run this, and paste the link that it prints under “Pairing link”.',
      copy: `${COMMAND} pair`,
    },
  ],
  fields: [],
  agents: AGENTS.map((name) => ({
    name,
    instruction: INSTRUCTION,
    command: `${COMMAND} pair`,
    pairs: true,
  })),
  // A link that was cut short is never sent, since each wrong code uses up one of its tries.
  isPairingLink: ({ pathname, hash }) => pathname === PAIRING_PATH && /^#[\da-f]{32}$/.test(hash),
};
