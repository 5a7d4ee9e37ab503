// Compiles only if every field that the relay reads or sends is in the types that Codex generates.
// `../wire.agents.test.ts` generates those types and compiles this file.
import type { ClientRequest, InitializeResponse, ServerNotification } from 'codex-types';
import type * as Codex from 'codex-types/v2';
import type { InferInput } from 'valibot';
import type { ChangesSchema } from '@/lib/records/codex/items';
import type { FieldOf, Missing, None, QuestionWith } from '../../core/testing/missing-fields';
import type { ElicitationSchema, QuestionsSchema } from '../cards';
import type { CommandSchema, FileChangeSchema, PermissionsSchema } from '../cards/approvals';
import type { Calls, NOTIFICATIONS, RESULTS, RequestSchema } from '../wire';

type ParamsOf<Messages, Method> = FieldOf<Extract<Messages, { method: Method }>, 'params'>;

type Notifications = {
  [Method in keyof typeof NOTIFICATIONS]: Missing<
    InferInput<(typeof NOTIFICATIONS)[Method]>,
    ParamsOf<ServerNotification, Method>,
    Method
  >;
}[keyof typeof NOTIFICATIONS];

type Parameters = {
  [Method in keyof Calls]: Calls[Method] extends ParamsOf<ClientRequest, Method>
    ? Missing<Calls[Method], ParamsOf<ClientRequest, Method>, Method>
    : Method;
}[keyof Calls];

interface Responses {
  initialize: InitializeResponse;
  'thread/loaded/list': Codex.ThreadLoadedListResponse;
  'thread/read': Codex.ThreadReadResponse;
  'thread/resume': Codex.ThreadResumeResponse;
  'thread/unsubscribe': Codex.ThreadUnsubscribeResponse;
  'thread/turns/list': Codex.ThreadTurnsListResponse;
  'thread/backgroundTerminals/list': Codex.ThreadBackgroundTerminalsListResponse;
  'thread/backgroundTerminals/terminate': Codex.ThreadBackgroundTerminalsTerminateResponse;
  'turn/start': Codex.TurnStartResponse;
  'turn/steer': Codex.TurnSteerResponse;
  'turn/interrupt': Codex.TurnInterruptResponse;
}

type Results = {
  [Method in keyof Calls]: Missing<InferInput<(typeof RESULTS)[Method]>, Responses[Method], Method>;
}[keyof Calls];

type Requests =
  | Missing<
      InferInput<typeof RequestSchema>,
      Codex.CommandExecutionRequestApprovalParams,
      'request'
    >
  | Missing<
      InferInput<typeof CommandSchema>,
      Codex.CommandExecutionRequestApprovalParams,
      'command'
    >
  | Missing<InferInput<typeof FileChangeSchema>, Codex.FileChangeRequestApprovalParams, 'edit'>
  | Missing<InferInput<typeof ChangesSchema>, Codex.FileUpdateChange[], 'changes'>
  | Missing<
      InferInput<typeof PermissionsSchema>,
      Codex.PermissionsRequestApprovalParams,
      'permissions'
    >
  | Missing<InferInput<typeof QuestionsSchema>, Codex.ToolRequestUserInputQuestion[], 'questions'>
  | Missing<QuestionWith<'id' | 'isSecret'>, Codex.ToolRequestUserInputQuestion, 'question'>
  // Codex's type for `_meta` is any JSON.
  | Missing<
      Omit<InferInput<typeof ElicitationSchema>, '_meta'>,
      Codex.McpServerElicitationRequestParams,
      'form'
    >;

export type Checked = None<Notifications | Parameters | Results | Requests>;
