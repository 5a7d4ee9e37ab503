import type { Manifest } from '@/lib/model/connection';

/** The path of a pairing link. Its fragment is the code. */
export const PAIRING_PATH = '/pair-session-companion';

const SETUP = 'session-companion setup';
const INSTRUCTION = 'Run this in a terminal, and paste the pairing link that it prints.';

export const manifest: Manifest = {
  label: 'Relay',
  keepsPath: false,
  secret: { label: 'Token', required: true },
  notes: [
    {
      text: 'The relay connects Claude Code and Codex. Pairing fills in its address and token: run this, and paste the link that it prints under “Pairing link”.',
      copy: 'session-companion pair',
    },
  ],
  fields: [],
  agents: ['Claude Code', 'Codex'].map((name) => ({
    name,
    instruction: INSTRUCTION,
    command: SETUP,
    pairs: true,
  })),
  isPairingLink: (link) => link.pathname === PAIRING_PATH,
};
