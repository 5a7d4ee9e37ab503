import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import type { UnsentText } from '@/lib/storage/drafts';

/** By card, the text that it holds on this page. It outlives the card, to be handed back at once. */
export const typedText = signal<ReadonlyMap<string, UnsentText>>(new Map());

export function setTypedText(key: string, session: string, text: string): void {
  if (!text && !typedText.peek().has(key)) return;
  const all = new Map(typedText.peek());
  if (text) all.set(key, { key, session, text, savedAt: Date.now() });
  else all.delete(key);
  typedText.value = all;
}

export function useTypedText(key: string, session: string, text: string): void {
  useLayoutEffect(() => setTypedText(key, session, text), [key, text]);
}
