import type { JSX } from 'preact';

/** Strokes on a grid of 16. */
const PATHS = {
  command: 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13',
  file: 'M4 2h5l3.5 3.5V14H4zM8.25 6.5v3M6.75 8h3M6.75 11.5h3',
  approval: 'M8 2l5 2v4c0 3-2.2 5-5 6-2.8-1-5-3-5-6V4z',
  question: 'M5.5 5.75a2.5 2.5 0 1 1 3.7 2.2C8.4 8.4 8 8.9 8 10M8 12.75v.01',
  form: 'M2.5 3.5h11v3.5h-11zM2.5 10h11M2.5 13h6',
  plan: 'M6.5 4h7M6.5 8h7M6.5 12h7M3 4h.01M3 8h.01M3 12h.01',
  'tool-result': 'M13 3.5V9H3.5M6.5 6l-3 3 3 3',
  warning: 'M8 2.5 14 13H2zM8 6.5V9M8 11v.01',
  finished: 'm3.5 8.5 3 3 6-7',
  failed: 'm4.5 4.5 7 7m0-7-7 7',
  asks: 'M2 2.5h12v9H7.5l-3 2.5v-2.5H2zM6.5 5.75a1.5 1.5 0 1 1 2.2 1.3c-.5.3-.7.5-.7.9M8 9.6v.01',
  paused: 'M5.5 4v8M10.5 4v8',
  unfold: 'm5 5.5 3-3 3 3M5 10.5l3 3 3-3',
  fold: 'm5 3 3 3 3-3M5 13l3-3 3 3',
  waiting: 'M8 1.75 14.25 8 8 14.25 1.75 8zM8 5.25V8.5M8 10.75v.01',
  running: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 5v3l2 1.5',
  retrying: 'M13 8a5 5 0 1 1-1.6-3.7M12 2v3H9',
  stopped: 'M4.5 4.5h7v7h-7z',
  idle: 'M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6z',
  unseen: 'M2 8c3-5 9-5 12 0-3 5-9 5-12 0zM3 13 13 3',
  'sub-agent': 'M4 2.5v7h8M9.5 7 12 9.5 9.5 12',
  terminal: 'M2 3h12v10H2zM4.75 6.25l2 1.75-2 1.75M8.5 10h2.5',
  chevron: 'm4.5 6.25 3.5 3.5 3.5-3.5',
  window: 'M9.5 2.5h4v4M13.5 2.5 8 8M6.5 3.5h-4v10h10v-4',
  panel: 'M2 3h12v10H2zM10 3v10',
  settings: 'M2.5 5h5M11 5h2.5M2.5 11H5M8.5 11h5M9.25 3v4M6.75 9v4',
};

export type IconName = keyof typeof PATHS;

/** Decoration only: whatever it means is also said in words. */
export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  expanded?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, expanded, onClick }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
