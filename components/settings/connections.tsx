import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Connection, Manifest } from '@/lib/model/connection';
import type { ConnectionView } from '@/lib/model/inbox';
import { newConnection, type StoredSettings } from '@/lib/storage/settings';
import { report } from '../ui/status-line';
import { ConnectionForm } from './connection-form';
import { ConnectionRow } from './connection-row';
import { Section } from './fields';
import { Offers } from './offers';

interface Props {
  stored: StoredSettings;
  views: ConnectionView[];
  manifests: ReadonlyMap<string, Manifest>;
}

export function Connections({
  stored: { settings, secrets },
  views,
  manifests,
}: Props): JSX.Element {
  const [editing, setEditing] = useState<Connection>();
  // Opening another form would throw away what was typed in this one.
  const [dirty, setDirty] = useState(false);
  const adders = useRef<HTMLDivElement>(null);
  const manifest = editing && manifests.get(editing.kind);

  function finish(): void {
    setEditing(undefined);
    setDirty(false);
    adders.current?.querySelector('button')?.focus();
  }

  function begin(connection: Connection): void {
    if (dirty) report('Save or cancel the open form first.');
    else setEditing(connection);
  }

  const form = editing && manifest && (
    <ConnectionForm
      key={editing.id}
      manifest={manifest}
      initial={editing}
      storedSecret={secrets[editing.id] ?? ''}
      onEdit={() => setDirty(true)}
      onDone={finish}
    />
  );
  return (
    <Section title="Connections">
      {settings.connections.length === 0 && (
        <p class="muted">Start here: add the server that runs your agents.</p>
      )}
      {settings.connections.map((connection) =>
        connection.id === editing?.id ? (
          form
        ) : (
          <ConnectionRow
            key={connection.id}
            connection={connection}
            kindLabel={manifests.get(connection.kind)?.label ?? connection.kind}
            view={views.find(({ id }) => id === connection.id)}
            onEdit={manifests.has(connection.kind) ? () => begin(connection) : undefined}
          />
        ),
      )}
      <Offers />
      <div ref={adders} class="row">
        {[...manifests].map(([kind, { label, defaultUrl = '' }]) => (
          <button
            key={kind}
            type="button"
            onClick={() => begin(newConnection({ kind, name: '', url: defaultUrl, options: {} }))}
          >
            Add {label}
          </button>
        ))}
      </div>
      {!settings.connections.some(({ id }) => id === editing?.id) && form}
    </Section>
  );
}
