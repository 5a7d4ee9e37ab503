import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Manifest } from '@/lib/model/connection';
import type { ConnectionView } from '@/lib/model/inbox';
import type { StoredSettings } from '@/lib/storage/settings';
import { Section } from '../fields';
import { ConnectionForm } from './connection-form';
import { ConnectionRow } from './connection-row';
import { closeForm, editing, openForm, openNewForm } from './open-form';

interface Props {
  stored: StoredSettings;
  views: ConnectionView[];
  manifests: ReadonlyMap<string, Manifest>;
}

export function Connections({ stored, views, manifests }: Props): JSX.Element {
  const addButtons = useRef<HTMLDivElement>(null);
  const edited = editing.value;
  const { connections } = stored.settings;
  const isNew = edited && !connections.some(({ id }) => id === edited.id);

  function finish(): void {
    closeForm();
    addButtons.current?.querySelector('button')?.focus();
  }

  return (
    <Section title="Connections">
      {(isNew ? [...connections, edited] : connections).map((connection) => {
        const { id, kind } = connection;
        const manifest = manifests.get(kind);
        return manifest && id === edited?.id ? (
          <ConnectionForm key={id} {...{ manifest, stored }} initial={edited} onDone={finish} />
        ) : (
          <ConnectionRow
            key={id}
            connection={connection}
            kindLabel={manifest?.label ?? kind}
            view={views.find((view) => view.id === id)}
            onEdit={manifest && (() => openForm(connection))}
          />
        );
      })}
      <div ref={addButtons} class="row">
        <span class="muted">By address:</span>
        {[...manifests].map(([kind, manifest]) => (
          <button key={kind} type="button" onClick={() => openNewForm(kind, manifest)}>
            Add {manifest.label}
          </button>
        ))}
      </div>
    </Section>
  );
}
