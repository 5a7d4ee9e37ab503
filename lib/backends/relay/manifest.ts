import type { Manifest } from '@/lib/model/connection';

/** The path of a pairing link. Its fragment is the code. */
export const PAIRING_PATH = '/pair-session-companion';

const INSTRUCTIONS = {
  'Claude Code': 'It adds a plugin to Claude Code, and starts a small relay on this machine.',
  Codex: 'It starts a small relay on this machine, and changes nothing in Codex.',
};
const WHERE_FROM =
  'The command comes with the extension’s source: “npm link” there puts it on your PATH.';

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
  agents: Object.entries(INSTRUCTIONS).map(([name, instruction]) => ({
    name,
    instruction: `${instruction} ${WHERE_FROM}`,
    command: 'session-companion setup',
    pairs: true,
  })),
  isPairingLink: (link) => link.pathname === PAIRING_PATH,
};
