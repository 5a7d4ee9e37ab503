import * as v from 'valibot';

const text = v.fallback(v.optional(v.string()), undefined);

const InputSchema = v.looseObject({
  hook_event_name: v.string(),
  session_id: v.string(),
  cwd: v.string(),
  agent_id: text,
  agent_type: text,
  prompt_id: text,
  permission_mode: text,
  tool_name: text,
  transcript_path: text,
});

export const HookMessageSchema = v.object({
  input: InputSchema,
  startedAt: v.number(),
  pid: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  project: text,
  configFolder: text,
  tmux: v.optional(v.object({ socket: v.string(), pane: v.string() })),
});

/** What Claude Code gave a hook. */
export type HookInput = v.InferOutput<typeof InputSchema>;

/** A hook's input, and what the hook knows of the process that started it. */
export type HookMessage = v.InferOutput<typeof HookMessageSchema>;
