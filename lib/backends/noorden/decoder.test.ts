import { expect, test } from 'vitest';
import type { EventCategory } from '@/lib/model/decoder';
import { decoder } from './decoder';

const content = [{ type: 'text', text: 'Two\nlines' }];
const call = { toolUseId: 't1', name: 'find', input: { q: 1 } };
const describe = (event: object) => decoder.decode({ data: JSON.stringify(event) });

/** Every published type. */
const SAMPLES: [type: string, fields: object, family: EventCategory, summary: string][] = [
  ['user.message', { content }, 'text', 'User: Two lines'],
  ['user.interrupt', {}, 'run', 'Asked to stop'],
  ['user.custom_tool_result', { content, isError: true }, 'tool', 'Custom tool failed: Two lines'],
  [
    'user.tool_confirmation',
    { decision: 'deny', reason: 'No' },
    'request',
    'Tool use answered with “deny”: No',
  ],
  ['agent.message', { text: 'Hello' }, 'text', 'Agent: Hello'],
  ['agent.thinking', { text: 'Hm' }, 'reasoning', 'Thinking: Hm'],
  ['agent.tool_use', { ...call, evaluatedPermission: 'ask' }, 'tool', 'Asks to use find: {"q":1}'],
  ['agent.tool_result', { content }, 'tool', 'Tool returned: Two lines'],
  ['agent.custom_tool_use', call, 'tool', 'Uses custom tool find: {"q":1}'],
  ['agent.mcp_tools_listed', { tools: [1, 2] }, 'state', 'MCP tools listed: 2 tools'],
  ['agent.mcp_tool_use', { name: 'find', serverName: 'crm' }, 'tool', 'Uses MCP tool find (crm)'],
  ['agent.mcp_tool_result', {}, 'tool', 'MCP tool returned'],
  ['agent.memory_read', { path: 'a.md' }, 'state', 'Read from memory: a.md'],
  ['agent.memory_write', {}, 'state', 'Wrote to memory'],
  ['agent.outputs_captured', { artifacts: [1] }, 'state', 'Outputs captured: 1 artifact'],
  ['agent.skills_mounting', { skills: [{}], files: 40 }, 'state', 'Mounting skills (40 files)'],
  ['agent.skills_mounted', {}, 'state', 'Skills mounted'],
  ['session.sandbox_starting', {}, 'state', 'Starting the sandbox'],
  ['session.sandbox_started', { ms: 2_500 }, 'state', 'Sandbox ready in 2.5 s'],
  [
    'session.requires_action',
    { reason: 'custom_tool', pendingToolCalls: [call] },
    'request',
    'Waits for the result of find',
  ],
  ['session.status_idle', {}, 'run', 'Idle: ready, or waiting for an answer'],
  ['session.status_running', {}, 'run', 'Running'],
  ['session.status_rescheduled', {}, 'run', 'Rescheduled to continue'],
  ['session.status_terminated', {}, 'run', 'Terminated'],
  ['session.error', { message: 'Boom', fatal: true }, 'run', 'Fatal error: Boom'],
  ['span.model_request_start', {}, 'run', 'Model call started'],
  [
    'span.model_request_end',
    { usage: { inputTokens: 9, outputTokens: 2 } },
    'run',
    'Model call ended: 9 tokens in, 2 out',
  ],
];

test.each(SAMPLES)('%s has a meaning, flat or under payload', (type, fields, family, summary) => {
  const expected = { type, family, summary, seq: 7 };
  expect(describe({ type, seq: 7, ...fields })).toMatchObject(expected);
  const data = JSON.stringify({ payload: fields });
  expect(decoder.decode({ name: type, id: '7', data })).toMatchObject(expected);
});

test.each(SAMPLES)('%s survives fields of the wrong type', (type, fields) => {
  for (const wrong of [null, 3, 'text', [null], { toString: 1 }]) {
    const spoiled = Object.fromEntries(Object.keys(fields).map((key) => [key, wrong]));
    const { summary, flaw } = describe({ ...spoiled, type });
    expect(summary).toMatch(/^[A-Z].*$/);
    expect(summary).not.toMatch(/undefined|NaN/);
    expect(flaw).toBeUndefined();
  }
});

test('says why a frame has no meaning', () => {
  expect(decoder.decode({ data: '<html>' }).flaw).toBe('not-json');
  expect(describe({ type: 'constructor' }).flaw).toBe('unknown-type');
  expect(decoder.decode({ data: 'null' }).flaw).toBe('unknown-type');
  expect(decoder.decode({ data: '{"seq":{"valueOf":1,"toString":1}}' }).seq).toBeUndefined();
});

test('ties a custom call to its result, and counts usage once', () => {
  const items = (event: object) => describe(event).steps?.map((s) => [s.kind, s.id, s.action]);
  expect(items({ type: 'agent.custom_tool_use', ...call })).toEqual([['tool', 't1', 'start']]);
  expect(
    items({ type: 'session.requires_action', reason: 'custom_tool', pendingToolCalls: [call] }),
  ).toEqual([['request', 't1', 'start']]);
  expect(items({ type: 'user.custom_tool_result', toolUseId: 't1' })).toEqual([
    ['tool', 't1', 'end'],
    ['request', 't1', 'end'],
  ]);
  const usage = { inputTokens: 9, outputTokens: 2 };
  expect(describe({ type: 'span.model_request_end', usage }).usage).toEqual({
    input: 9,
    output: 2,
  });
  expect(describe({ type: 'agent.message', usage }).usage).toBeUndefined();
});
