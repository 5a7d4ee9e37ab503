import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { requestHost } from '@/lib/browser/page/host-access';
import { call } from '@/lib/browser/page/inbox-client';
import { isExposed, originOf, serverAddress } from '@/lib/model/address';
import type { Connection, ConnectionField, Manifest } from '@/lib/model/connection';
import { updateSettings } from '@/lib/storage/settings';
import { CopyButton } from '../ui/copy-button';
import { AmountField, CheckField, TextField } from './fields';
import { tidyConnection } from './tidy-connection';

interface Props {
  manifest: Manifest;
  initial: Connection;
  storedSecret: string;
  onEdit(): void;
  onDone(): void;
}

export function ConnectionForm({
  manifest,
  initial,
  storedSecret,
  onEdit,
  onDone,
}: Props): JSX.Element {
  const [typed, setTyped] = useState(initial);
  const [typedSecret, setTypedSecret] = useState<string>();
  const [result, setResult] = useState<{ tone: string; text: string }>();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector('input')?.focus(), []);

  const url = serverAddress(typed.url, manifest.keepsPath);
  // A stored secret never follows its connection to another server.
  const secret = typedSecret ?? (originOf(typed.url) === originOf(initial.url) ? storedSecret : '');
  const fail = (text: string): undefined => void setResult({ tone: 'danger', text });

  function change(part: Partial<Connection>): void {
    setTyped({ ...typed, ...part });
    setResult(undefined);
  }

  async function prepare(): Promise<Connection | undefined> {
    const connection = tidyConnection(typed, secret, manifest);
    if (typeof connection === 'string') return fail(connection);
    setTyped(connection);
    if (await requestHost(connection.url)) return connection;
    return fail(
      `The browser’s permission for ${new URL(connection.url).hostname} was refused. Try again, and choose Allow.`,
    );
  }

  async function test(): Promise<void> {
    const connection = await prepare();
    if (!connection) return;
    setResult({ tone: '', text: 'Testing…' });
    const problem = await call('testConnection', connection, secret);
    setResult(
      problem
        ? { tone: 'danger', text: problem.message }
        : { tone: 'good', text: `It works: ${manifest.label} answered.` },
    );
  }

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    const connection = await prepare();
    if (!connection) return;
    await updateSettings(({ connections }, secrets) => {
      const { id, kind, url } = connection;
      const key = secret.trim();
      const twin = connections.find(
        (c) => c.id !== id && c.kind === kind && c.url === url && (secrets[c.id] ?? '') === key,
      );
      if (twin)
        throw new Error(
          `“${twin.name}” already connects to this server, and its requests would count twice.`,
        );
      const index = connections.findIndex((other) => other.id === id);
      connections[index < 0 ? connections.length : index] = connection;
      if (key) secrets[id] = key;
      else delete secrets[id];
    }).then(onDone, (error: Error) => fail(error.message));
  }

  function field({ key, label, hint, default: fallback }: ConnectionField): JSX.Element {
    const value = typed.options[key] ?? fallback;
    const onChange = (value: string | boolean): void =>
      change({ options: { ...typed.options, [key]: value } });
    return typeof value === 'boolean' ? (
      <CheckField key={key} {...{ label, hint, value, onChange }} />
    ) : (
      <TextField key={key} {...{ label, hint, value, onChange }} />
    );
  }

  const advanced = manifest.fields.filter((each) => each.advanced);
  return (
    <form
      ref={form}
      class="box stack roomy"
      aria-label={`${manifest.label} connection`}
      onInput={onEdit}
      onSubmit={save}
    >
      <h3>{manifest.label}</h3>
      {manifest.notes.map(({ text, copy }) => (
        <div key={text} class="stack tight">
          <p class="muted">{text}</p>
          {copy && (
            <div class="to-copy row spread">
              <code>{copy}</code>
              <CopyButton text={copy} label={`Copy ${copy}`} />
            </div>
          )}
        </div>
      ))}
      <TextField label="Address" value={typed.url} onChange={(url) => change({ url })} />
      <TextField
        label="Name"
        placeholder={manifest.label}
        value={typed.name}
        onChange={(name) => change({ name })}
      />
      {manifest.secret && (
        <TextField
          secret
          label={manifest.secret.label}
          hint="Kept in this browser only, and sent only to this address."
          value={secret}
          onChange={setTypedSecret}
        />
      )}
      {url && isExposed(url) && (
        <p class="notice caution">
          This address is plain http beyond this machine. Anyone on the network could read your
          credentials and your agents’ work. Use https or a tunnel if you can.
        </p>
      )}
      {manifest.fields.filter((each) => !each.advanced).map(field)}
      <AmountField
        label="Alert delay"
        hint="Gives you time to answer in the agent’s own window first. The badge never waits."
        amounts={[0, 15, 60]}
        name={(seconds) => (seconds ? `${seconds} s` : 'None')}
        value={typed.alertDelaySeconds}
        onChange={(alertDelaySeconds) => change({ alertDelaySeconds })}
      />
      {advanced.length > 0 && (
        <details>
          <summary>Advanced</summary>
          <div class="stack roomy">{advanced.map(field)}</div>
        </details>
      )}
      <div class="row">
        <button type="submit" class="primary">
          Save
        </button>
        <button type="button" onClick={test}>
          Test
        </button>
        <button type="button" class="quiet" onClick={onDone}>
          Cancel
        </button>
      </div>
      <div role="status">{result && <p class={`notice ${result.tone}`}>{result.text}</p>}</div>
    </form>
  );
}
