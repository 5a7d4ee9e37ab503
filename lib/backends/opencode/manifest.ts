import type { Manifest } from '@/lib/model/connection';
import { manifest as version1 } from './v1/manifest';
import { PAIRING_PATH } from './v2/token';

export const manifest: Manifest = {
  label: 'OpenCode',
  defaultUrl: 'http://127.0.0.1:4096',
  keepsPath: false,
  secret: { label: 'Password', required: false },
  notes: [
    {
      text: 'OpenCode 2 needs none of this form: run this, and paste the link that it prints under “Pairing link”.',
      copy: 'opencode pair',
    },
    {
      text: 'OpenCode 1 and Kilo open no port unless told to. Start them like this. If you set a server password, enter it here.',
      copy: 'opencode --port 4096',
    },
    {
      text: 'By default OpenCode runs commands and edits files without asking. To be asked, put this in opencode.json.',
      copy: '{ "permission": { "bash": "ask", "edit": "ask" } }',
    },
  ],
  fields: version1.fields,
  agents: [
    {
      name: 'OpenCode 2',
      instruction: 'Run this in a terminal, and paste the pairing link that it prints.',
      command: 'opencode pair',
      pairs: true,
    },
    {
      name: 'OpenCode 1 or Kilo',
      instruction: 'Start it with a port, and then add its address.',
      command: 'opencode --port 4096',
      pairs: false,
    },
  ],
  isPairingLink: (link) => PAIRING_PATH.test(link.pathname),
};
