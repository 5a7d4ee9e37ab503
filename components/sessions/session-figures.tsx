import type { JSX } from 'preact';
import type { Session } from '@/lib/model/session';
import { oneLine, wholeNumber } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { compact, contextOf, costOf, shortModel, tokensOf } from './figures';

/** From here on, an agent may soon compact its context. */
const NEARLY_FULL_PERCENT = 80;

/** Lines changed, model, context and cost. A figure that the server does not tell stays empty. */
export function SessionFigures({ session }: { session: Session }): JSX.Element {
  const { lines, model, usage } = session;
  const context = contextOf(session);
  const isNearlyFull = (context?.percent ?? 0) >= NEARLY_FULL_PERCENT;
  const tokens = tokensOf(usage);
  return (
    <p class="figures">
      {lines && lines.added + lines.removed > 0 && (
        <span
          class="lines"
          title={`Lines added: ${wholeNumber(lines.added)}. Removed: ${wholeNumber(lines.removed)}.`}
        >
          <span class="added">+{compact(lines.added)}</span>{' '}
          <span class="removed">−{compact(lines.removed)}</span>{' '}
        </span>
      )}
      {model && (
        <bdi class="model one-line" title={oneLine(model)}>
          <VisibleText text={shortModel(oneLine(model))} />{' '}
        </bdi>
      )}
      {context && (
        <span class={isNearlyFull ? 'fill nearly-full' : 'fill'} title={`Context: ${context.long}`}>
          <span class="visually-hidden">Context: </span>
          <span
            class={context.percent === undefined ? 'ring unsized' : 'ring'}
            style={{ '--percent': `${context.percent ?? 0}%` }}
          />
          {context.short}{' '}
        </span>
      )}
      {(costOf(usage) ?? tokens) && (
        <span class="cost" title={tokens}>
          {costOf(usage) ?? tokens}
        </span>
      )}
    </p>
  );
}
