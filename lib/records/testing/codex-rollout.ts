const row = (type: string, payload: object) => ({ type, payload });
const event = (type: string, fields: object) =>
  row('event_msg', { type, turn_id: 't1', ...fields });
const item = (type: string, id: string, fields: object) =>
  event('item_completed', { item: { type, id, ...fields } });
const call = (call_id: string, cmd: string) =>
  row('response_item', {
    type: 'function_call',
    name: 'exec_command',
    call_id,
    arguments: JSON.stringify({ cmd }),
  });
const told = (call_id: string, output: string) =>
  row('response_item', { type: 'function_call_output', call_id, output });
const ran = (id: string, script: string, fields: object) =>
  item('CommandExecution', id, { command: ['/bin/bash', '-lc', script], ...fields });
const tokens = event('token_count', {
  info: {
    total_token_usage: { total_tokens: 15 },
    last_token_usage: { input_tokens: 12, output_tokens: 3 },
  },
});

/** One turn, in rows with the fields that Codex 0.177.3 gives them. */
export const CODEX_ROLLOUT = [
  row('session_meta', { id: 'thread-1' }),
  event('task_started', {}),
  row('response_item', {
    type: 'message',
    role: 'user',
    content: [{ text: '<environment_context>' }],
  }),
  item('UserMessage', 'u1', { content: [{ type: 'text', text: 'Tidy up' }] }),
  item('Reasoning', 'r1', { summary_text: ['Look first.'] }),
  call('c1', 'rm x'),
  ran('c1', 'rm x', { status: 'declined' }),
  told('c1', 'Wall time: 2.1 seconds\naborted by user'),
  tokens,
  tokens,
  call('c2', 'sleep 30; echo done'),
  told('c2', 'Chunk ID: b6\nWall time: 0.3 seconds\nProcess running with session ID 8\nOutput:\n'),
  row('response_item', {
    type: 'custom_tool_call',
    name: 'exec',
    call_id: 'script',
    input: 'tools.apply_patch()',
  }),
  item('FileChange', 'c3', {
    status: 'completed',
    changes: {
      '/shop/a.txt': { type: 'update', unified_diff: '@@ -1 +1 @@\n-a\n+b\n', move_path: null },
    },
  }),
  row('response_item', {
    type: 'custom_tool_call_output',
    call_id: 'script',
    output: 'Script completed',
  }),
  item('AgentMessage', 'm1', { content: [{ type: 'Text', text: 'It runs.' }] }),
  event('task_complete', {}),
  ran('c2', 'sleep 30; echo done', {
    status: 'completed',
    aggregated_output: 'done\n',
    exit_code: 0,
  }),
  ran('c4', 'ls', {
    source: 'user_shell',
    status: 'completed',
    aggregated_output: 'a.txt\n',
    exit_code: 0,
  }),
  item('ContextCompaction', 'k1', {}),
].map((each, second) => ({
  timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString(),
  ...each,
}));
