import * as v from 'valibot';
import type { ReportedRequest } from '@/lib/engine/driver';
import { asRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { code } from '../../cards/details';
import type { Call } from '../events/calls';
import type { Ask } from './ask';
import { describePermission } from './permission';

const QuestionsSchema = v.pipe(
  v.array(
    v.object({
      question: v.string(),
      header: v.optional(v.string()),
      options: v.array(v.object({ label: v.string(), description: v.optional(v.string()) })),
      multiple: v.optional(v.boolean(), false),
      custom: v.optional(v.boolean(), true),
    }),
  ),
  v.nonEmpty(),
);

/** The card, still without its choices, which depend on what else waits. */
export function cardOf({ raw, id = '', sessionId, ...wire }: Ask, call?: Call): AgentRequest {
  const common = { id, sessionId, details: [], warnings: [], choices: [], wire };

  const questions = v.safeParse(QuestionsSchema, raw.questions);
  if (wire.type === 'question' && questions.success) {
    return {
      ...common,
      kind: 'question',
      title: questions.output.length > 1 ? 'Answer questions' : 'Answer a question',
      questions: questions.output.map((question, index) => ({
        id: String(index),
        text: question.question,
        header: question.header,
        options: question.options.map((option) => ({
          ...option,
          recommended: /\(recommended\)$/i.test(option.label) || undefined,
        })),
        multiple: question.multiple,
        allowsOwnWords: question.custom || question.options.length === 0,
      })),
    };
  }

  if (wire.type === 'permission' && wire.rule) {
    const permission = { ...wire.rule, metadata: asRecord(raw.metadata), input: call?.input };
    const { needsInput, ...wording } = describePermission(permission);
    const incomplete = needsInput && wire.call && !call?.input;
    return {
      ...common,
      ...wording,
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
  return { id, sessionId, kind, card: () => ({ ...cardOf(ask, call), askedAt: call?.startedAt }) };
}
