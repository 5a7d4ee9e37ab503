import * as v from 'valibot';
import type { JsonRecord } from '@/lib/model/json';
import type { Answer } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';
import {
  ALLOW,
  type Card,
  mapReplies,
  mcpFormCard,
  otherFields,
  prose,
  SEND,
  SKIP,
} from '../../core/card';
import { type CardContext, PLACE } from './approvals';
import { allowForSession, deny, option, type Reply } from './decisions';

const flag = v.nullish(v.boolean(), false);
const QuestionsSchema = v.array(
  v.object({
    id: v.string(),
    header: v.optional(v.string()),
    question: v.string(),
    isOther: flag,
    isSecret: flag,
    options: v.nullish(
      v.array(v.object({ label: v.string(), description: v.optional(v.string()) })),
      [],
    ),
  }),
);

export function questionCard(params: JsonRecord): Card<Reply> {
  const questions = v.parse(QuestionsSchema, params.questions);
  const reply = ({ replies = [] }: Answer): Reply => {
    const answers = questions.map(({ id }, index) => {
      const { picked = [], ownWords = '' } = replies[index] ?? {};
      return [id, { answers: [...picked, ownWords].filter(Boolean) }];
    });
    return { result: { answers: Object.fromEntries(answers) } };
  };
  return {
    kind: 'question',
    title: questions.length > 1 ? 'Answer some questions' : 'Answer a question',
    questions: questions.map(({ id, header, question, isOther, isSecret, options }) => ({
      ...{ id, header, options, text: question, multiple: false, secret: isSecret },
      allowsOwnWords: isOther || options.length === 0,
      maxLength: MAX_TEXT_LENGTH,
    })),
    details: otherFields(params, [...PLACE, 'questions', 'isBlocking']),
    warnings: [],
    options: [{ ...SEND, reply }, option(SKIP, { answers: {} })],
  };
}

const ElicitationSchema = v.object({
  serverName: v.string(),
  mode: v.literal('form'),
  message: v.string(),
  requestedSchema: v.unknown(),
  _meta: v.nullish(
    v.looseObject({ codex_approval_kind: v.optional(v.literal('mcp_tool_call')) }),
    {},
  ),
});
const ToolApprovalSchema = v.object({
  tool_name: v.optional(v.string(), 'a tool'),
  tool_params: v.optional(v.unknown()),
  persist: v.optional(v.union([v.string(), v.array(v.string())]), []),
});

/** An MCP server's form, or Codex's own question whether a tool of that server may run. */
export function elicitationCard(params: JsonRecord, { takesInput }: CardContext): Card<Reply> {
  const { serverName, message, requestedSchema, _meta: meta } = v.parse(ElicitationSchema, params);
  if (!meta.codex_approval_kind) {
    const form = mcpFormCard(serverName, message, requestedSchema);
    return mapReplies(form, (reply) => ({ result: { content: null, ...reply, _meta: null } }));
  }
  const { tool_name: tool, tool_params: input, persist } = v.parse(ToolApprovalSchema, meta);
  const result = (action: string, _meta: object | null = null): object => ({
    action,
    content: null,
    _meta,
  });
  const consequence = `Allows every use of ${tool} without asking, until this session ends.`;
  const shown = [
    'codex_approval_kind',
    'tool_params_display',
    ...Object.keys(ToolApprovalSchema.entries),
  ];
  return {
    kind: 'approval',
    title: `Use ${tool} of the MCP server ${serverName}`,
    details: [...otherFields(input), ...prose('Codex asks', message), ...otherFields(meta, shown)],
    warnings: [],
    options: [
      option(ALLOW, result('accept')),
      deny(takesInput, result('decline')),
      ...(persist.includes('session')
        ? [allowForSession(consequence, result('accept', { persist: 'session' }))]
        : []),
    ],
  };
}
