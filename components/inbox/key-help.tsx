import type { JSX } from 'preact';
import { Dialog } from '../ui/dialog';

const KEYS: [key: string, action: string][] = [
  ['↓ ↑', 'Next and previous card'],
  ['→ ←', 'Show and hide what led to a request'],
  ['A', 'Allow an approval once'],
  ['D', 'Deny an approval'],
  ['1–9', 'Pick an option'],
  ['Enter', 'Send an answer, or approve a plan'],
  ['Delete', 'Skip, decline, request changes, or mark a turn done'],
  ['Shift+Enter', 'New line in your own answer'],
  ['Ctrl+Enter', 'Send a note, a result or a reply'],
  ['Esc', 'Leave a text box'],
  ['X', 'Select a plain approval for a batch'],
  ['B', 'Review the batch, or else every plain approval'],
  ['?', 'Show this list'],
];

export function KeyHelp({ onClose }: { onClose(): void }): JSX.Element {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="facts">
        {KEYS.map(([key, action]) => (
          <div key={action}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
      <p class="hint">
        On any card but an approval, just type to write an answer. A yes counts once the whole card
        has been on screen, and shows the next page until then. Settings lists the shortcuts that
        open this inbox.
      </p>
    </Dialog>
  );
}
