import * as v from 'valibot';
import { asRecord, asString, asTime, type JsonRecord, stringify } from '@/lib/model/json';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { AgentRequest, Choice } from '@/lib/model/request';
import type { Kind } from '../events/event';
import type { Row } from '../sessions/row';
import { approvalCard, DENY } from './approval';

const MAX_ANSWER_LENGTH = 4_000;
const note = v.nullish(v.string());

const questionSchema = v.object({
  questions: v.pipe(
    v.array(
      v.object({
        id: v.string(),
        question: v.string(),
        header: note,
        why: note,
        multiSelect: v.optional(v.boolean(), false),
        options: v.nullish(
          v.array(
            v.object({
              label: v.string(),
              description: v.optional(v.string()),
              recommended: v.optional(v.boolean()),
              preview: v.optional(v.string()),
            }),
          ),
          [],
        ),
      }),
    ),
    v.nonEmpty(),
  ),
});

const formSchema = v.variant('mode', [
  v.object({
    mode: v.literal('form'),
    server: v.string(),
    message: v.string(),
    requestedSchema: v.unknown(),
  }),
  v.object({ mode: v.literal('url'), server: v.string(), message: v.string(), url: v.string() }),
]);

const planSchema = v.object({
  content: v.string(),
  hash: v.string(),
  revision: v.optional(v.number(), 1),
});

const SEND: Choice = { id: 'accept', label: 'Send answer', role: 'accept' };
const SKIP: Choice = { id: 'skip', label: 'Skip', role: 'refuse' };
const DECLINE: Choice = { id: 'decline', label: 'Decline', role: 'refuse' };
const CANCEL: Choice = {
  id: 'cancel',
  label: 'Cancel',
  role: 'other',
  consequence: 'Closes the request without a yes or a no.',
};

/** Their ids are TALOS's own words for the four decisions. */
const PLAN_CHOICES: Choice[] = [
  {
    id: 'procedi-con-conferma',
    label: 'Approve plan',
    role: 'accept',
    consequence: 'The agent starts, and keeps asking for approvals.',
  },
  {
    id: 'continua-a-pianificare',
    label: 'Request changes',
    role: 'refuse',
    note: { label: 'Feedback', required: false, maxLength: MAX_ANSWER_LENGTH },
  },
  {
    id: 'procedi-accetta-modifiche',
    label: 'Approve and accept edits',
    role: 'other',
    consequence: 'The agent starts, and changes files in the project without asking.',
  },
  {
    id: 'conversazione-pulita',
    label: 'Approve in a new session',
    role: 'other',
    consequence:
      'A fresh session carries out the plan, and changes files in the project without asking.',
  },
];

const NOUNS: Record<Kind, string> = {
  approval: 'An approval',
  question: 'A question',
  form: 'An MCP request',
  plan: 'A plan',
};

type Base = Pick<AgentRequest, 'id' | 'sessionId' | 'askedAt' | 'details' | 'warnings'>;

/** Each gives nothing if the body is not what it should be. */
const READERS: Record<Kind, (base: Base, body: JsonRecord, row: Row) => AgentRequest | undefined> =
  {
    approval(base, { azione }, row) {
      const action = asRecord(azione);
      if (!asString(action.tipo)) return undefined;
      return { ...base, kind: 'approval', ...approvalCard(action, Boolean(row.padreId)) };
    },

    question(base, body) {
      const { success, output } = v.safeParse(questionSchema, body);
      if (!success) return undefined;
      const questions = output.questions.map((question) => ({
        id: question.id,
        text: question.question,
        header: question.header ?? undefined,
        reason: question.why ?? undefined,
        options: question.options,
        multiple: question.multiSelect,
        allowsOwnWords: true,
        maxLength: MAX_ANSWER_LENGTH,
      }));
      const title =
        questions.length === 1 ? 'Answer a question' : `Answer ${questions.length} questions`;
      return { ...base, kind: 'question', title, questions, choices: [SEND, SKIP] };
    },

    form(base, body) {
      const { success, output } = v.safeParse(formSchema, body);
      if (!success) return undefined;
      const form = {
        ...base,
        kind: 'form' as const,
        message: output.message,
        choices: [SEND, DECLINE, CANCEL],
      };
      return output.mode === 'url'
        ? { ...form, title: `Visit a page for “${output.server}”`, fields: [], url: output.url }
        : {
            ...form,
            title: `Fill in a form for “${output.server}”`,
            fields: readMcpForm(output.requestedSchema).map((field) =>
              field.type === 'text'
                ? { ...field, maxLength: Math.min(field.maxLength ?? Infinity, MAX_ANSWER_LENGTH) }
                : field,
            ),
          };
    },

    plan(base, body) {
      const { success, output } = v.safeParse(planSchema, body);
      if (!success) return undefined;
      const { content: markdown, revision, hash } = output;
      return {
        ...base,
        kind: 'plan',
        title: 'Review a plan',
        markdown,
        revision,
        choices: PLAN_CHOICES,
        wire: hash,
      };
    },
  };

/** Saying no is safe without understanding a request; saying yes is not. */
const REFUSALS: Record<Kind, Choice[]> = {
  approval: [DENY],
  question: [SKIP],
  form: [DECLINE],
  plan: [],
};

/** Takes the body of a `…Requested` event or of `/pending`, which name their fields alike. */
export function cardFor(kind: Kind, id: string, body: JsonRecord, row: Row): AgentRequest {
  const { sessionId } = row;
  const base = {
    id,
    sessionId,
    askedAt: asTime(body.inAttesaDa ?? body.at),
    details: [],
    warnings: [],
  };
  return (
    READERS[kind](base, body, row) ?? {
      ...blank(kind, id, sessionId),
      details: [{ type: 'code', label: 'As TALOS sent it', text: stringify(body) }],
      warnings: [
        'Session Companion cannot read this request, so it can only be accepted in TALOS.',
      ],
      choices: REFUSALS[kind],
    }
  );
}

function blank(kind: Kind, id: string, sessionId: string): AgentRequest {
  const base = {
    id,
    sessionId,
    title: `${NOUNS[kind]} waits`,
    details: [],
    warnings: [],
    choices: [],
  };
  if (kind === 'question') return { ...base, kind, questions: [] };
  if (kind === 'form') return { ...base, kind, message: '', fields: [] };
  if (kind === 'plan') return { ...base, kind, markdown: '', revision: 1 };
  return { ...base, kind };
}
