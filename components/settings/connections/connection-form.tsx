import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { isExposed, originOf } from '@/lib/model/address';
import type { Connection, ConnectionField, Manifest } from '@/lib/model/connection';
import type { StoredSettings } from '@/lib/storage/settings';
import { AmountField, CheckField, TextField } from '../fields';
import { ResultNotice } from '../result-notice';
import { TextToCopy } from '../text-to-copy';
import { ExposureWarning } from './exposure-warning';
import { markEdited } from './open-form';
import { useConnectionForm } from './use-connection-form';

interface Props {
  manifest: Manifest;
  initial: Connection;
  stored: StoredSettings;
  onDone(): void;
}

export function ConnectionForm({ manifest, initial, stored, onDone }: Props): JSX.Element {
  const { typed, result, edit, test, save } = useConnectionForm(initial, manifest, stored);
  const { connection, secret } = typed;
  const origin = originOf(connection.url);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector('input')?.focus(), []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (await save()) onDone();
  }

  function field({ key, label, hint, default: fallback }: ConnectionField): JSX.Element {
    const value = connection.options[key] ?? fallback;
    const onChange = (value: string | boolean): void => edit({ options: { [key]: value } });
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
      onInput={markEdited}
      onSubmit={submit}
    >
      <h3>{manifest.label}</h3>
      {manifest.notes.map(({ text, copy }) => (
        <div key={text} class="stack tight">
          <p class="muted">{text}</p>
          {copy && <TextToCopy text={copy} label={`Copy ${copy}`} />}
        </div>
      ))}
      <TextField label="Address" value={connection.url} onChange={(url) => edit({ url })} />
      <TextField
        label="Name"
        placeholder={manifest.label}
        value={connection.name}
        onChange={(name) => edit({ name })}
      />
      {manifest.secret && (
        <TextField
          secret
          label={manifest.secret.label}
          hint="Kept in this browser only, and sent only to this address."
          value={secret}
          onChange={(secret) => edit({ secret })}
        />
      )}
      {origin && isExposed(origin) && <ExposureWarning />}
      {manifest.fields.filter((each) => !each.advanced).map(field)}
      <AmountField
        label="Alert delay"
        hint="Gives you time to answer in the agent’s own window first. The badge still updates at once."
        amounts={[0, 15, 60]}
        name={(seconds) => (seconds ? `${seconds} s` : 'None')}
        value={connection.alertDelaySeconds}
        onChange={(alertDelaySeconds) => edit({ alertDelaySeconds })}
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
      <ResultNotice result={result} />
    </form>
  );
}
