import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { releaseUnusedHosts, requestHost } from '@/lib/browser/page/host-access';
import type { Connection, ConnectionStatus } from '@/lib/model/connection';
import type { ConnectionView } from '@/lib/model/inbox';
import { Confirm } from '../../ui/confirm';
import { changeSettings } from '../change-settings';
import { AgentChecks, justPaired } from '../setup/agent-checks';

const STATUS_LABELS: Record<ConnectionStatus['state'], [label: string, tone: string]> = {
  connecting: ['Connecting', 'neutral'],
  online: ['Connected', 'good'],
  paused: ['Paused', 'neutral'],
  reconnecting: ['Reconnecting', 'caution'],
  offline: ['Not connected', 'caution'],
};

interface Props {
  connection: Connection;
  kindLabel: string;
  view?: ConnectionView;
  onEdit?(): void;
}

export function ConnectionRow({ connection, kindLabel, view, onEdit }: Props): JSX.Element {
  const { id, name, url, paused, muted } = connection;
  const [removing, setRemoving] = useState(false);
  const status = view?.status ?? { state: 'connecting' };
  const problem = 'problem' in status ? status.problem : undefined;
  const [state, tone] = STATUS_LABELS[status.state];

  const change = (part: Partial<Connection>): Promise<boolean> =>
    changeSettings(({ connections }) =>
      Object.assign(connections.find((c) => c.id === id) ?? {}, part),
    );

  async function remove(): Promise<void> {
    await changeSettings((settings, secrets) => {
      settings.connections = settings.connections.filter((other) => other.id !== id);
      delete secrets[id];
    });
    await releaseUnusedHosts();
  }

  return (
    <section class="connection box stack tight" aria-label={name}>
      <div class="row spread">
        <div class="row">
          <h3>{name}</h3>
          <span class={`tag ${tone}`}>{state}</span>
          {muted && <span class="tag neutral">Muted</span>}
        </div>
        <div>
          {onEdit && (
            <button type="button" class="quiet" onClick={onEdit}>
              Edit
            </button>
          )}
          <button type="button" class="quiet" onClick={() => change({ muted: !muted })}>
            {muted ? 'Unmute' : 'Mute'}
          </button>
          <button type="button" class="quiet" onClick={() => change({ paused: !paused })}>
            {paused ? 'Resume' : 'Pause'}
          </button>
          <button type="button" class="quiet danger" onClick={() => setRemoving(true)}>
            Remove
          </button>
        </div>
      </div>
      <p class="hint">
        {kindLabel} · {view?.url ?? url}
      </p>
      {id !== justPaired.value && <AgentChecks setup={view?.setup} />}
      {problem && (
        <p class={view?.alarming ? 'notice caution' : 'notice'}>
          {problem.message}{' '}
          {problem.cause === 'no-permission' && (
            <button type="button" onClick={() => requestHost(url)}>
              Grant access
            </button>
          )}
        </p>
      )}
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove"
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          Its requests will no longer be counted, and its key or password is erased. Nothing changes
          on the server.
        </Confirm>
      )}
    </section>
  );
}
