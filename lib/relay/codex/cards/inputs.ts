import * as v from 'valibot';
import { approvalCard } from '@/lib/cards/approval-card';
import { ALLOW, SEND, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import { questionCard } from '@/lib/cards/input-cards';
import type { JsonRecord } from '@/lib/model/json';
import type { Answer } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';
import { type Card, mcpFormCard, wordsOf } from '../../core/card';
import { workspaceAt } from '../../core/disk';
import { type CardContext, otherParams } from './approvals';
import { allowForSession, deny, option, type Reply } from './decisions';

const flag = v.nullish(v.boolean(), false);
export const QuestionsSchema = v.array(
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

export function userInputCard(params: JsonRecord): Card<Reply> {
  const questions = v.parse(QuestionsSchema, params.questions).map((asked) => ({
    ...{ id: asked.id, header: asked.header, text: asked.question, options: asked.options },
    ...{ multiple: false, secret: asked.isSecret, allowsOwnWords: asked.isOther },
    maxLength: MAX_TEXT_LENGTH,
  }));
  const reply = (answer: Answer): Reply => {
    const answers = questions.map(({ id }, index) => [id, { answers: wordsOf(answer, index) }]);
    return { result: { answers: Object.fromEntries(answers) } };
  };
  return {
    ...questionCard(questions, otherParams(params, ['questions', 'isBlocking'])),
    options: [{ ...SEND, reply }, option(SKIP, { answers: {} })],
  };
}

export const ElicitationSchema = v.object({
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
export function elicitationCard(params: JsonRecord, context: CardContext): Card<Reply> {
  const { serverName: server, message, _meta: meta, ...form } = v.parse(ElicitationSchema, params);
  const result = (fields: object): object => ({ content: null, _meta: null, ...fields });
  if (!meta.codex_approval_kind) {
    const schema = form.requestedSchema;
    return mcpFormCard({ server, message, schema }, (reply) => ({ result: result(reply) }));
  }
  const { tool_name: name, tool_params: input, persist } = v.parse(ToolApprovalSchema, meta);
  const shown = [
    'codex_approval_kind',
    'tool_params_display',
    ...Object.keys(ToolApprovalSchema.entries),
  ];
  const details = [...prose('Codex asks', message), ...otherParams(meta, shown)];
  const forSession = allowForSession(
    `Allows every use of ${name} without asking, until this session ends.`,
    result({ action: 'accept', _meta: { persist: 'session' } }),
  );
  const workspace = workspaceAt(context.folder);
  return {
    ...approvalCard([{ type: 'tool', name, server, input }], workspace, { details }),
    options: [
      option(ALLOW, result({ action: 'accept' })),
      deny(context.takesInput, result({ action: 'decline' })),
      ...(persist.includes('session') ? [forSession] : []),
    ],
  };
}
