import type { Manifest } from '@/lib/model/connection';

export const manifest: Manifest = {
  label: 'OpenCode',
  defaultUrl: 'http://127.0.0.1:4096',
  keepsPath: false,
  secret: { label: 'Password', required: false },
  notes: [
    {
      text: 'OpenCode opens no port unless told to, and only the process that you connect to can be seen. Start it like this. If you set OPENCODE_SERVER_PASSWORD, enter that password here.',
      copy: 'opencode --port 4096',
    },
    {
      text: 'By default OpenCode runs commands and edits files without asking. To be asked, put this in opencode.json.',
      copy: '{ "permission": { "bash": "ask", "edit": "ask" } }',
    },
  ],
  fields: [
    {
      key: 'username',
      label: 'User name',
      hint: 'Change it only if you set OPENCODE_SERVER_USERNAME.',
      default: 'opencode',
      advanced: true,
    },
  ],
};
