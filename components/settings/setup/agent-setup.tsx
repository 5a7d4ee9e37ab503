import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Manifest } from '@/lib/model/connection';
import { openNewForm } from '../connections/open-form';
import { Section } from '../fields';
import { Offers } from '../offers';
import { TextToCopy } from '../text-to-copy';
import { PairingForm } from './pairing-form';
import { TestRequest } from './test-request';
import './setup.css';

interface Props {
  manifests: ReadonlyMap<string, Manifest>;
  isFirstRun: boolean;
}

export function AgentSetup({ manifests, isFirstRun }: Props): JSX.Element {
  const agents = [...manifests]
    .flatMap(([kind, manifest]) =>
      (manifest.agents ?? []).map((agent) => ({ ...agent, kind, manifest })),
    )
    .sort((a, b) => Number(b.pairs) - Number(a.pairs) || a.name.localeCompare(b.name));
  const [chosen, setChosen] = useState(0);
  const agent = agents[chosen];

  return (
    <Section title={isFirstRun ? 'Get started' : 'Add an agent'}>
      <Offers />
      <ol class="steps plain-list box">
        <Step title="Choose your agent">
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
        </Step>
        <Step title={agent?.command ? 'Run this in a terminal' : 'Get it ready'}>
          {agent?.command && <TextToCopy text={agent.command} label="Copy the command" />}
          <p class="muted">{agent?.instruction}</p>
        </Step>
        {agent?.pairs === false ? (
          <Step title="Connect to it">
            <div>
              <button type="button" onClick={() => openNewForm(agent.kind, agent.manifest)}>
                Enter its address
              </button>
            </div>
          </Step>
        ) : (
          <Step title="Paste the link that it prints">
            <PairingForm manifests={manifests} />
          </Step>
        )}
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

function Step({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <li class="stack">
      <h3>{title}</h3>
      {children}
    </li>
  );
}
