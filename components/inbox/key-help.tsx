import type { JSX } from 'preact';
import { Dialog } from '../ui/dialog';
import type { View } from './use-route';

type Keys = [key: string, action: string][];

const INBOX: Keys = [
  ['↓ ↑', 'Next and previous card'],
  ['→ ←', 'Show and hide what led to a request, or a turn’s changes'],
  ['A', 'Allow an approval once. Enter confirms a dangerous one'],
  ['D', 'Deny an approval'],
  ['G', 'Show a lasting grant, which Enter then gives'],
  ['1–9', 'Pick an option'],
  ['Enter', 'Send an answer or a reply, or approve a plan'],
  ['Delete', 'Skip, decline, request changes, or mark a turn done'],
  ['Ctrl+Enter', 'The plain yes of any card. In a text box, send that text'],
  ['Ctrl+Shift+Enter', 'As G, on any card'],
  ['Shift+Enter', 'Start a new line'],
  ['Esc', 'Leave a text box'],
  ['X', 'Select a plain approval for a batch'],
  ['B', 'Review the batch, or else every plain approval'],
  ['Ctrl+→ ←', 'Next and previous view'],
  ['?', 'Show this list'],
];

const SESSIONS: Keys = [
  ['↓ ↑', 'Next and previous session'],
  ['→ ←', 'Unfold and fold a session'],
  ['/', 'Search. So does any letter that is not listed here'],
  ['R', 'Reply, or go to what the session asks'],
  ['S', 'Stop the session'],
  ['T', 'Go to its terminal'],
  ['Esc', 'Leave a text box'],
  ['Ctrl+→ ←', 'Next and previous view'],
  ['?', 'Show this list'],
];

export function KeyHelp({ view, onClose }: { view: View; onClose(): void }): JSX.Element {
  const isBoard = view === 'Sessions';
  return (
    <Dialog title={isBoard ? 'Keys in Sessions' : 'Keys'} onClose={onClose}>
      <dl class="facts key-help">
        {(isBoard ? SESSIONS : INBOX).map(([key, action]) => (
          <div key={action}>
            <dt>
              {key.split('+').map((part) => (
                <kbd key={part}>{part}</kbd>
              ))}
            </dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
      {!isBoard && (
        <p class="hint">
          On any card but an approval, just type to write an answer. A yes counts once the whole
          card has been on screen, and shows the next page until then. Settings lists the shortcuts
          that open this inbox.
        </p>
      )}
    </Dialog>
  );
}
