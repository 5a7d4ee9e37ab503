import type { ListedRequest } from '@/lib/browser/protocol';
import { hidesCharacters } from '@/lib/model/hidden-characters';
import { endsOf } from '../../content/text-ends';

/**
 * Whether an approval may be answered along with others: it has nothing to warn about, and is either
 * short enough to read whole in a list or part of a step, whose edits are read as one change.
 */
export function isBatchable(waiting: ListedRequest, isInStep: boolean): boolean {
  const { request, dangers = [], abridged } = waiting;
  const { kind, details, warnings, choices, needsCard, partial } = request;
  if (kind !== 'approval' || needsCard || partial || abridged) return false;
  const offers = (role: string): boolean =>
    choices.some((choice) => choice.role === role && !choice.note?.required);
  return (
    warnings.length + dangers.length === 0 &&
    details.length > 0 &&
    details.every((detail) => ('path' in detail ? isInStep : !endsOf(detail.text))) &&
    offers('accept') &&
    offers('refuse') &&
    !hidesCharacters(request)
  );
}
