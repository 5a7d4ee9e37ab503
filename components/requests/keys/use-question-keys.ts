import { useRef } from 'preact/hooks';
import type { AgentRequest } from '@/lib/model/request';
import type { DraftProps } from '../body/answer';
import { TYPING_PAUSE_MS } from '../guard/steadiness';
import { currentQuestion } from './card-keys';
import { characterOf, TEXT_BOXES } from './keyboard';
import { type RunReading, readRun, type TypedRun } from './typed-run';

const MODIFIERS = ['Shift', 'Alt', 'AltGraph', 'Control', 'CapsLock'];

/** Has digits pick the options of a card's questions. The handler is true if it used the key. */
export function useQuestionKeys(
  request: AgentRequest,
  { draft, edit }: Omit<DraftProps, 'tried'>,
): (event: KeyboardEvent) => boolean {
  const last = useRef<{ run: TypedRun; at: number; focus: Element | null }>(undefined);

  return (event) => {
    if (request.kind !== 'question' || MODIFIERS.includes(event.key)) return false;
    const card = event.currentTarget as HTMLElement;
    const { run, at = 0, focus } = last.current ?? {};
    const goesOn = focus === event.target && performance.now() - at < TYPING_PAUSE_MS;
    // An accent or an input method is text too, though its character is still to come.
    const isComposed = event.key === 'Dead' || event.key === 'Process';
    const text = isComposed ? '' : characterOf(event);
    last.current = undefined;
    if (text === undefined || event.repeat) return false;

    const fieldsets: Element[] = [...card.querySelectorAll('.question')];
    const question = fieldsets.indexOf(currentQuestion(card, event.target as Element) as Element);
    const runs = [
      ...(run && goesOn ? [{ ...run, text: run.text + text, isText: isComposed }] : []),
      ...(/\d/.test(text) ? [{ text, draft, question }] : []),
    ];
    for (const candidate of runs) {
      const reading = readRun(request.questions, candidate);
      if (!reading) continue;
      edit({ replies: reading.replies });
      follow(card, fieldsets[reading.question], reading);
      last.current = { run: candidate, at: performance.now(), focus: document.activeElement };
      return !isComposed;
    }
    return false;
  };
}

/** Takes the focus, and the view, to where the next key belongs. */
function follow(card: HTMLElement, fieldset: Element | undefined, { option }: RunReading): void {
  if (option === undefined) {
    fieldset?.querySelector<HTMLElement>(TEXT_BOXES)?.focus();
    return;
  }
  const input = fieldset?.querySelectorAll('input')[option];
  const staysHere = input?.type === 'checkbox';
  (staysHere ? input : card).focus({ preventScroll: true });
  const next = staysHere ? null : fieldset?.nextElementSibling;
  (next?.matches('.question') ? next : input)?.scrollIntoView({ block: 'nearest' });
}
