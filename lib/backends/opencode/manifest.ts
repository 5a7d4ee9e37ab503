import type { Manifest } from '@/lib/model/connection';
import { FIELDS } from './v1/manifest';
import { PAIRING_PATH } from './v2/token';

/** A session's page in the web UI: under its folder in version 1, and under its server in 2. */
const SESSION_PAGE = /(\/server)?\/[\w-]+\/session(\/[^/]*)?\/?$/;
/** A folder's page in version 1, named by its absolute path in Base64. */
const FOLDER_PAGE = /\/L[0-3][\w-]{5,}\/?$/;

export const manifest: Manifest = {
  label: 'OpenCode',
  defaultUrl: 'http://127.0.0.1:4096',
  keepsPath: true,
  serverPath: (path) =>
    path.replace(SESSION_PAGE, '').replace(FOLDER_PAGE, '').replace(PAIRING_PATH, ''),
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
  fields: FIELDS,
  agents: [
    {
      name: 'OpenCode 2',
      instruction: 'The link works once, so copy it without opening it.',
      command: 'opencode pair',
      pairs: true,
    },
    {
      name: 'OpenCode 1 or Kilo',
      instruction: 'They open no port unless told to. For Kilo, run kilo in place of opencode.',
      command: 'opencode --port 4096',
      pairs: false,
    },
  ],
  isPairingLink: (link) => PAIRING_PATH.test(link.pathname),
};
