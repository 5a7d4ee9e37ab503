import * as v from 'valibot';

const text = v.fallback(v.optional(v.string()), undefined);

const TaskSchema = v.object({
  id: text,
  type: text,
  status: text,
  command: text,
  description: text,
});

/** The fields that are read of any event. The rest are kept for the card and the inspector. */
export const InputSchema = v.looseObject({
  hook_event_name: v.string(),
  session_id: v.string(),
  cwd: v.string(),
  agent_id: text,
  agent_type: text,
  prompt_id: text,
  permission_mode: text,
  tool_name: text,
  transcript_path: text,
  tool_input: v.optional(v.unknown()),
  permission_suggestions: v.optional(v.unknown()),
  mcp_server_name: text,
  action: text,
  prompt: text,
  last_assistant_message: text,
  error: text,
  reason: text,
  notification_type: text,
  message: text,
  background_tasks: v.fallback(v.optional(v.array(TaskSchema)), undefined),
  context_window: v.fallback(v.optional(v.object({ context_window_size: v.number() })), undefined),
});

export const HookMessageSchema = v.object({
  input: InputSchema,
  /** Names the hook's process, which tells a relay that restarts of the same request again. */
  hookId: v.string(),
  startedAt: v.number(),
  /** False for `claude -p` and the SDK, which have no dialogs of their own. */
  isAttended: v.boolean(),
  pid: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  project: text,
  profile: v.string(),
  terminal: v.record(v.string(), v.optional(v.string())),
});

/** What Claude Code gave a hook. */
export type HookInput = v.InferOutput<typeof InputSchema>;

/** A hook's input, and what the hook knows of the process that started it. */
export type HookMessage = v.InferOutput<typeof HookMessageSchema>;

/** When a hook started, on the relay's monotonic clock. */
export function monotonicStart({ startedAt }: HookMessage): number {
  return performance.now() - Math.max(0, Date.now() - startedAt);
}
