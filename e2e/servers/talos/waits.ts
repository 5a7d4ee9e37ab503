import type { Json, Version } from './envelope';
import { custom } from './journal';

export type WaitKind = 'approval' | 'question' | 'elicitation' | 'plan';

/** Something that an agent has asked. */
export interface Wait {
  kind: WaitKind;
  id: string;
  /** The fields of the event that announced it. */
  asked: Json;
  since: number;
  /** The fields of the event that ends it. Never resolves if a restart loses the request. */
  outcome: Promise<Json>;
  resolve(outcome: Json): void;
}

/** How each kind is announced and ended, and how it ends when its turn is cut short. */
export const WIRE: Record<
  WaitKind,
  { ask(fields: Json): Json; end(fields: Json): Json; cut(why: string, version?: Version): Json }
> = {
  approval: {
    ask: (fields) => ({ type: 'ApprovalRequested', ...fields }),
    end: (fields) => ({ type: 'ApprovalResolved', ...fields }),
    cut: (_, version) => ({ approvato: false, ...(version === '0.2.3' && { motivo: 'fermato' }) }),
  },
  question: {
    ask: (fields) => ({ type: 'UserQuestionRequested', ...fields }),
    end: (fields) => ({ type: 'UserQuestionResolved', ...fields }),
    cut: (motivo) => ({ status: 'cancelled', motivo }),
  },
  elicitation: {
    ask: (fields) => ({ type: 'McpElicitationRequested', ...fields }),
    end: ({ content: _content, ...fields }) => ({ type: 'McpElicitationResolved', ...fields }),
    cut: (motivo) => ({ action: 'cancel', motivo, da: 'sistema' }),
  },
  plan: {
    ask: (fields) =>
      custom('talos.plan', { schema: 'talos.plan.v1', status: 'proposed', ...fields }),
    end: (fields) => custom('talos.plan', { schema: 'talos.plan.v1', ...fields }),
    cut: (motivo) => ({ status: 'cancelled', motivo }),
  },
};
