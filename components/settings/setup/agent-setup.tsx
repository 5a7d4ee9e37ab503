import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Manifest } from '@/lib/model/connection';
import type { ConnectionView } from '@/lib/model/inbox';
import { openNewForm } from '../connections/open-form';
import { Section } from '../fields';
import { Offers } from '../offers';
import { TextToCopy } from '../text-to-copy';
import { AgentChecks, justPaired } from './agent-checks';
import { PairingForm } from './pairing-form';
import { TestRequest } from './test-request';
import './setup.css';

interface Props {
  manifests: ReadonlyMap<string, Manifest>;
  views: ConnectionView[];
  isFirstRun: boolean;
}

export function AgentSetup({ manifests, views, isFirstRun }: Props): JSX.Element {
  return (
    <Section title={isFirstRun ? 'Get started' : 'Add an agent'}>
      <Offers />
      <ol class="steps plain-list box">
        <Step title="Paste the link from your terminal">
          <PairingForm manifests={manifests} takesFocus={isFirstRun} />
          <AgentChecks setup={views.find(({ id }) => id === justPaired.value)?.setup} />
          <AgentChoice manifests={manifests} />
        </Step>
        {isFirstRun && (
          <Step title="See a test request arrive">
            <p class="muted">
              Pin Session Companion in the toolbar’s extensions menu, so that you see its badge. The
              test comes from no agent, and is not counted there.
            </p>
            <TestRequest label="Send a test request" />
          </Step>
        )}
      </ol>
    </Section>
  );
}

function AgentChoice({ manifests }: Pick<Props, 'manifests'>): JSX.Element {
  const agents = [...manifests]
    .flatMap(([kind, manifest]) =>
      (manifest.agents ?? []).map((agent) => ({ ...agent, kind, manifest })),
    )
    .sort((a, b) => Number(b.pairs) - Number(a.pairs) || a.name.localeCompare(b.name));
  const [chosen, setChosen] = useState(0);
  const agent = agents[chosen];

  return (
    <div class="agent-choice stack">
      <h4>No link? Choose your agent</h4>
      <div class="agents" role="radiogroup" aria-label="Agent">
        {agents.map(({ name }, index) => (
          <label key={name}>
            <input
              type="radio"
              name="agent"
              checked={index === chosen}
              onChange={() => setChosen(index)}
            />
            {name}
          </label>
        ))}
      </div>
      {agent?.command && <TextToCopy text={agent.command} label="Copy the command" />}
      <p class="muted">{agent?.instruction}</p>
      {agent?.pairs === false && (
        <div>
          <button type="button" onClick={() => openNewForm(agent.kind, agent.manifest)}>
            Enter its address
          </button>
        </div>
      )}
    </div>
  );
}

function Step({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <li class="stack">
      <h3>{title}</h3>
      {children}
    </li>
  );
}
