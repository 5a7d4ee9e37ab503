import type { Manifest } from '@/lib/model/connection';

const DISCLOSURE =
  'TALOS accepts answers only from its own pages, so each answer you give is sent from your ' +
  'signed-in TALOS tab, or from a background tab opened for a moment. The extension never reads ' +
  'your TALOS cookie or token.';

const WATCHING =
  'Watching a running session makes TALOS watch its folder, and a write to a control file such ' +
  'as CLAUDE.md then waits for your approval instead of being refused.';

export const manifest: Manifest = {
  label: 'TALOS',
  keepsPath: false,
  notes: [
    {
      text:
        'In TALOS, choose “Apri nel browser” from the tray or ⋯ menu. That signs this browser in ' +
        'and opens a tab whose address goes here. Repeat it after each launch of TALOS.',
    },
    { text: DISCLOSURE },
    { text: WATCHING },
  ],
  fields: [
    {
      key: 'watchOnly',
      label: 'Watch only',
      hint: 'Count and show requests, but send nothing to TALOS.',
      default: false,
    },
    {
      key: 'pollOnly',
      label: 'Poll only',
      hint: 'Open no event streams, so that watching changes nothing in TALOS. Live activity is not shown.',
      default: false,
    },
  ],
  agents: [
    {
      name: 'TALOS',
      instruction:
        'In TALOS, choose “Apri nel browser” from the tray or ⋯ menu, then connect to the tab that opens.',
      pairs: false,
    },
  ],
  tab: {
    selector: '[data-talos-entrypoint="app"]',
    disclosure: `${DISCLOSURE} ${WATCHING}`,
    choices: [
      { label: 'Connect', options: {} },
      { label: 'Watch only', options: { watchOnly: true } },
    ],
  },
};
