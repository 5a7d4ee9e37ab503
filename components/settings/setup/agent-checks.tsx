import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import type { ServerSetup } from '@/lib/model/connection';

/** The id of the connection that this page paired. Its agents are confirmed under the link's box. */
export const justPaired = signal<string>();

/** Confirms each agent of a server as its first session is seen. */
export function AgentChecks({ setup }: { setup?: ServerSetup }): JSX.Element | null {
  if (!setup) return null;
  const { agents, advice } = setup;
  return (
    <>
      {advice && <p class="notice caution">{advice}</p>}
      <ul class="agent-checks plain-list" aria-label="Agents" aria-live="polite">
        {agents.map(({ name, isSeen }) => (
          <li key={name}>
            <span>{name}</span>
            <span class={`tag ${isSeen ? 'good' : 'neutral'}`}>
              {isSeen ? 'Seen' : 'Not seen yet'}
            </span>
            {!isSeen && <span class="muted">Start a session to confirm it.</span>}
          </li>
        ))}
      </ul>
    </>
  );
}
