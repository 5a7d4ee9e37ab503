import type { ReportedRequest } from '@/lib/engine/driver';
import { reportRequest } from '@/lib/engine/report';
import { asRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { code, otherFields } from '../../cards/details';
import type { Call } from '../events/calls';
import type { Ask } from './ask';
import { describePermission } from './permission';
import { describeQuestions } from './question';

/** Of both APIs. Any other key is shown. */
const KNOWN_KEYS = [
  'id',
  'sessionID',
  'tool',
  'source',
  'questions',
  'metadata',
  'permission',
  'action',
  'patterns',
  'resources',
  'always',
  'save',
];

/** The card, still without its choices, which depend on what else waits. */
export function cardOf({ raw, id = '', sessionId, ...wire }: Ask, call?: Call): AgentRequest {
  const stepId = wire.call?.messageId;
  const common = {
    id,
    sessionId,
    stepId,
    warnings: [],
    choices: [],
    needsCard: wire.isInteractive,
    wire,
  };
  const unknown = otherFields(raw, KNOWN_KEYS);

  const asked = wire.type === 'question' && describeQuestions(raw.questions);
  if (asked)
    return { ...common, ...asked, details: [...asked.details, ...unknown], kind: 'question' };

  if (wire.type === 'permission' && wire.rule) {
    const permission = { ...wire.rule, metadata: asRecord(raw.metadata), call };
    const { needsInput, ...wording } = describePermission(permission);
    const incomplete = needsInput && wire.call && !call?.input;
    return {
      ...common,
      ...wording,
      details: [...wording.details, ...unknown],
      ...(incomplete && { partial: true, wire: { ...wire, raw } }),
      kind: 'approval',
    };
  }

  return {
    ...common,
    kind: 'approval',
    title: 'A request in an unknown form',
    details: code('As it was sent', raw),
    warnings: ['This request could not be read, so it is shown as it came.'],
  };
}

export function report(ask: Ask, call: Call | undefined): ReportedRequest {
  const { id, sessionId } = ask;
  const kind = ask.type === 'question' ? 'question' : 'approval';
  if (id === undefined) return { sessionId, kind };
  return reportRequest({ id, sessionId, kind }, () => ({
    ...cardOf(ask, call),
    askedAt: call?.startedAt,
  }));
}
