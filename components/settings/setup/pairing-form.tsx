import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { addressRefusal, releaseUnusedHosts, requestHost } from '@/lib/browser/page/host-access';
import { call } from '@/lib/browser/page/inbox-client';
import { isExposed } from '@/lib/model/address';
import type { Manifest } from '@/lib/model/connection';
import { ExposureWarning } from '../connections/exposure-warning';
import { type Result, ResultNotice } from '../result-notice';
import { justPaired } from './agent-checks';
import { findPairingLink, type PairingLink } from './pairing-link';

async function redeem({ kind, url }: PairingLink): Promise<Result> {
  // Any request spends the link, even one whose reply the browser withholds for want of permission.
  const refusal = addressRefusal(url.href) ?? (await requestHost(url.href));
  if (refusal) return { tone: 'danger', text: refusal };
  const paired = await call('pair', kind, url.href).catch(() => ({
    error: 'The extension restarted while pairing. If no connection appears, paste a new link.',
  }));
  if ('error' in paired) {
    await releaseUnusedHosts();
    return { tone: 'danger', text: paired.error };
  }
  const { id, name, renewed } = paired;
  justPaired.value = id;
  return {
    tone: 'good',
    text: renewed ? `Renewed the pairing with ${name}.` : `Paired with ${name}.`,
  };
}

interface Props {
  manifests: ReadonlyMap<string, Manifest>;
  takesFocus: boolean;
}

export function PairingForm({ manifests, takesFocus }: Props): JSX.Element {
  const [text, setText] = useState('');
  const [result, setResult] = useState<Result>();
  // Not state: a second press can come before the next render.
  const isPairing = useRef(false);
  const link = findPairingLink(text, manifests);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (takesFocus) input.current?.focus();
  }, [takesFocus]);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isPairing.current || (!text && result?.tone === 'good')) return;
    if (typeof link === 'string') return setResult({ tone: 'danger', text: link });
    isPairing.current = true;
    setResult({ text: 'Pairing…' });
    const outcome = await redeem(link);
    isPairing.current = false;
    setResult(outcome);
    if (outcome.tone === 'good') setText('');
  }

  return (
    <form class="stack" onSubmit={submit}>
      <div class="pairing row">
        <input
          ref={input}
          type="text"
          aria-label="Pairing link"
          placeholder="Pairing link"
          autocomplete="off"
          spellcheck={false}
          value={text}
          readOnly={isPairing.current}
          onInput={(event) => {
            setText(event.currentTarget.value);
            setResult(undefined);
          }}
        />
        <button type="submit" class="primary" aria-disabled={isPairing.current}>
          Pair
        </button>
      </div>
      {typeof link !== 'string' && isExposed(link.url.href) && <ExposureWarning />}
      <ResultNotice result={result} />
    </form>
  );
}
