import { hidesCharacters } from '@/lib/model/hidden-characters';
import type { AgentRequest } from '@/lib/model/request';
import { endsOf } from '../requests/text-ends';

/** A plain approval: short enough to read whole in a list, with nothing to warn about. */
export function isBatchable(request: AgentRequest): boolean {
  const { kind, details, warnings, choices, needsCard, partial } = request;
  if (kind !== 'approval' || needsCard || partial || warnings.length > 0) return false;
  const offers = (role: string): boolean =>
    choices.some((choice) => choice.role === role && !choice.note?.required);
  const isShort = details.every((detail) => 'text' in detail && !endsOf(detail.text));
  return (
    details.length > 0 &&
    isShort &&
    offers('accept') &&
    offers('refuse') &&
    !hidesCharacters(request)
  );
}
