import type { JsonRecord } from '@/lib/model/json';
import type { Card } from '../../core/card';
import { type CardContext, commandCard, fileChangeCard, permissionsCard } from './approvals';
import type { Reply } from './decisions';
import { elicitationCard, userInputCard } from './inputs';

/** Throws on a shape that we do not know. */
type CardReader = (params: JsonRecord, context: CardContext) => Card<Reply>;

/** The requests that are meant for a person, by method. */
export const CARD_READERS: ReadonlyMap<string, CardReader> = new Map<string, CardReader>([
  ['item/commandExecution/requestApproval', commandCard],
  ['item/fileChange/requestApproval', fileChangeCard],
  ['item/permissions/requestApproval', permissionsCard],
  ['item/tool/requestUserInput', userInputCard],
  ['mcpServer/elicitation/request', elicitationCard],
]);
