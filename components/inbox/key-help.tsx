import type { JSX } from 'preact';
import { Dialog } from '../ui/dialog';

const KEYS: [keys: string[], action: string][] = [
  [['J', '↓'], 'Next request'],
  [['K', '↑'], 'Previous request'],
  [['A'], 'Allow once, approve a plan, or send'],
  [['D'], 'Deny, skip, decline, or request changes'],
  [['1–9'], 'Pick an option'],
  [['Enter'], 'Send an answer, or go to what it still lacks'],
  [['Shift+Enter'], 'New line in your own answer'],
  [['Ctrl+Enter'], 'Send a note, a result or a message'],
  [['Esc'], 'Leave a text box'],
  [['X'], 'Select a plain approval for a batch'],
  [['B'], 'Review the batch, or else every plain approval'],
  [['?'], 'Show this list'],
];

export function KeyHelp({ onClose }: { onClose(): void }): JSX.Element {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="facts">
        {KEYS.map(([keys, action]) => (
          <div key={action}>
            <dt class="row">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
      <p class="hint">Settings lists the shortcuts that open this inbox.</p>
    </Dialog>
  );
}
