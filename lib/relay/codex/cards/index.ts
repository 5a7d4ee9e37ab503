import type { JsonRecord } from '@/lib/model/json';
import type { Card } from '../../core/card';
import { type CardContext, commandCard, fileChangeCard, permissionsCard } from './approvals';
import type { Reply } from './decisions';
import { elicitationCard, userInputCard } from './inputs';

type CardReader = (params: JsonRecord, context: CardContext) => Card<Reply>;

/** The requests that are meant for a person, by method. */
const CARD_READERS = new Map<string, CardReader>([
  ['item/commandExecution/requestApproval', commandCard],
  ['item/fileChange/requestApproval', fileChangeCard],
  ['item/permissions/requestApproval', permissionsCard],
  ['item/tool/requestUserInput', userInputCard],
  ['mcpServer/elicitation/request', elicitationCard],
]);

export function isForPerson(method: string): boolean {
  return CARD_READERS.has(method);
}

/** Throws on a method or a shape that we do not know. */
export function cardOf(method: string, params: JsonRecord, context: CardContext): Card<Reply> {
  const read = CARD_READERS.get(method);
  if (!read) throw new Error(`${method} has no card.`);
  return read(params, context);
}
