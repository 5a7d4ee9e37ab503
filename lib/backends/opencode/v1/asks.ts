import * as v from 'valibot';
import { asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import type { Engine } from './api';
import { type Call, callKey } from './calls';
import { wordPermission } from './permission-details';

export interface Place {
  engine: Engine;
  type: 'permission' | 'question';
  directory: string;
}

/** A request as the server sent it, in an event or in a list. */
export interface Ask extends Place {
  id: string;
  sessionId: string;
  /** The tool call that waits on it. A few requests have none. */
  call?: { key: string; messageId: string };
  raw: JsonRecord;
}

/** What a request keeps in `wire`. */
export interface Wire extends Omit<Ask, 'raw'> {
  /** What "always" would save, and what a saved rule is matched against. */
  rule?: { name: string; patterns: string[]; always: string[] };
}

const strings = v.array(v.string());
const PermissionSchema = v.object({ name: v.string(), patterns: strings, always: strings });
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

export function wireOf(request: AgentRequest): Wire {
  return request.wire as Wire;
}

export function askOf(value: unknown, place: Place): Ask {
  const raw = asRecord(value);
  const { messageID, callID } = asRecord(raw.tool ?? raw.source);
  return {
    ...place,
    id: asString(raw.id) ?? oneLine(JSON.stringify(raw), 200),
    sessionId: asString(raw.sessionID) ?? '',
    call:
      typeof messageID === 'string'
        ? { key: callKey(messageID, callID), messageId: messageID }
        : undefined,
    raw,
  };
}

/** The card, still without its choices, which depend on what else waits. */
export function requestOf({ raw, ...wire }: Ask, call: Call | undefined): AgentRequest {
  const { id, sessionId } = wire;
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

  const rule = v.safeParse(PermissionSchema, {
    name: raw.permission ?? raw.action,
    patterns: raw.patterns ?? raw.resources,
    always: raw.always ?? raw.save ?? [],
  });
  if (wire.type === 'permission' && rule.success) {
    const permission = { ...rule.output, metadata: asRecord(raw.metadata), input: call?.input };
    const { title, details, warnings = [], needsInput } = wordPermission(permission);
    return {
      ...common,
      kind: 'approval',
      title,
      details,
      warnings,
      partial: (needsInput && call && !call.input) || undefined,
      wire: { ...wire, rule: rule.output },
    };
  }

  return {
    ...common,
    kind: 'approval',
    title: 'A request in an unknown form',
    details: [{ type: 'code', label: 'As OpenCode sent it', text: stringify(raw) }],
    warnings: ['This request could not be read, so it is shown as it came.'],
    unanswerable: typeof raw.id === 'string' ? undefined : 'It has no id. Answer it in OpenCode.',
  };
}
