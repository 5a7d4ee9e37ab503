import * as v from 'valibot';
import type { JsonRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import type { Row } from '../sessions/row';
import { approvalChoices } from './approval-choices';
import { detailsOf, titleOf } from './approval-details';
import { warningsOf } from './approval-warnings';
import type { Base } from './base';

const ActionSchema = v.looseObject({ tipo: v.pipe(v.string(), v.nonEmpty()) });

export function approvalCard(base: Base, { azione: action }: JsonRecord, row: Row): AgentRequest {
  v.assert(ActionSchema, action);
  return {
    ...base,
    kind: 'approval',
    title: titleOf(action),
    details: detailsOf(action),
    warnings: warningsOf(action),
    choices: approvalChoices(action, row),
    needsCard: Boolean(action.semprePersona || action.gruppo),
    wire: action.tipo,
  };
}
