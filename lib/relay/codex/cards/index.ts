import * as v from 'valibot';
import { approvalCard } from '@/lib/cards/approval-card';
import { ALLOW, forSession, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import type { JsonRecord } from '@/lib/model/json';
import { type Card, mcpFormCard, questionsCard } from '../../core/card';
import { workspaceAt } from '../../core/disk';
import {
  type CardContext,
  commandCard,
  fileChangeCard,
  otherParams,
  permissionsCard,
} from './approvals';
import { deny, option, type Reply } from './decisions';

export const QuestionsSchema = v.array(
  v.looseObject({ id: v.string(), isOther: v.nullish(v.boolean(), false) }),
);

function userInputCard(params: JsonRecord): Card<Reply> {
  const asked = v.parse(QuestionsSchema, params.questions);
  const questions = asked.map(({ isOther, ...rest }) => ({ ...rest, custom: isOther }));
  return questionsCard(questions, otherParams(params, ['questions', 'isBlocking']), {
    send(given) {
      const answers = Object.fromEntries(given.map(({ id, words }) => [id, { answers: words }]));
      return { result: { answers } };
    },
    skip: option(SKIP, { answers: {} }),
  });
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
function elicitationCard(params: JsonRecord, context: CardContext): Card<Reply> {
  const { serverName: server, message, _meta: meta, ...form } = v.parse(ElicitationSchema, params);
  const result = (fields: object): object => ({ content: null, _meta: null, ...fields });
  if (!meta.codex_approval_kind)
    return mcpFormCard(server, message, form.requestedSchema, (reply) => ({
      result: result(reply),
    }));
  const { tool_name: name, tool_params: input, persist } = v.parse(ToolApprovalSchema, meta);
  const shown = [
    'codex_approval_kind',
    'tool_params_display',
    ...Object.keys(ToolApprovalSchema.entries),
  ];
  const details = [...prose('Codex asks', message), ...otherParams(meta, shown)];
  const lasting = option(
    forSession(`Allows every use of ${name} without asking, until this session ends.`),
    result({ action: 'accept', _meta: { persist: 'session' } }),
  );
  const workspace = workspaceAt(context.folder);
  return {
    ...approvalCard([{ type: 'tool', name, server, input }], workspace, { details }),
    options: [
      option(ALLOW, result({ action: 'accept' })),
      deny(context.takesInput, result({ action: 'decline' })),
      ...(persist.includes('session') ? [lasting] : []),
    ],
  };
}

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
