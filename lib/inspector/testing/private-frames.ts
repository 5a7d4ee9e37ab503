/** For each dialect, the events that carry a tool's input or output, a form, an answer or a prompt. */
export type PrivateFrames = (value: unknown, text: string) => object[];

const agUi: PrivateFrames = (value, text) => [
  { type: 'RUN_STARTED', runId: 'r', input: { state: value, forwardedProps: value } },
  { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'shell', rawEvent: value },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'c', delta: JSON.stringify(value) },
  { type: 'TOOL_CALL_RESULT', toolCallId: 'c', content: [value] },
  { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: text },
  { type: 'STATE_SNAPSHOT', snapshot: value },
  { type: 'CUSTOM', name: 'note', value },
  { type: 'MESSAGES_SNAPSHOT', messages: [{ id: 'u', role: 'user', content: value }] },
  {
    type: 'RUN_FINISHED',
    runId: 'r',
    result: value,
    outcome: {
      type: 'interrupt',
      interrupts: ['i', 'j'].map((id) => ({ id, message: text, responseSchema: value })),
    },
  },
  {
    type: 'RUN_STARTED',
    runId: 's',
    input: {
      resume: [
        { interruptId: 'i', status: 'resolved', payload: value },
        { interruptId: 'j', status: 'resolved', payload: { approved: false, reason: text } },
      ],
    },
  },
  { type: 'RUN_ERROR', message: text },
];

const talos: PrivateFrames = (value, text) => [
  { type: 'RunStarted', runId: 'r', input: { consegna: text }, contesto: { cartella: text } },
  { type: 'ToolCallStart', toolCallId: 'c', toolCallName: 'shell', avviatoA: 1_000 },
  { type: 'ToolCallArgs', toolCallId: 'c', delta: JSON.stringify(value) },
  { type: 'ApprovalRequested', requestId: 'a', azione: { tipo: 'shell', comando: text } },
  { type: 'ApprovalResolved', requestId: 'a', approvato: false },
  { type: 'ToolCallResult', toolCallId: 'c', content: text, exitCode: 1, durataMs: 70 },
  { type: 'UserQuestionRequested', requestId: 'q', questions: [value] },
  { type: 'UserQuestionResolved', requestId: 'q', status: 'answered', answers: value },
  { type: 'McpElicitationRequested', requestId: 'f', message: text, requestedSchema: value },
  { type: 'McpElicitationResolved', requestId: 'f', action: 'accept', content: value },
  { type: 'StateDelta', delta: [{ op: 'add', path: `/file/${text}`, value }] },
  { type: 'CUSTOM', name: 'a-plugin', value },
  { type: 'RunError', message: text },
];

const noorden: PrivateFrames = (value, text) =>
  [
    { type: 'user.message', content: [{ type: 'text', text }] },
    { type: 'session.status_running' },
    {
      type: 'agent.tool_use',
      toolUseId: 'c',
      name: 'bash',
      input: value,
      evaluatedPermission: 'ask',
    },
    { type: 'user.tool_confirmation', toolUseId: 'c', decision: 'deny', reason: text },
    { type: 'agent.tool_result', toolUseId: 'c', content: [value], isError: true },
    { type: 'agent.custom_tool_use', toolUseId: 'd', name: 'find', input: value },
    {
      type: 'session.requires_action',
      reason: 'custom_tool',
      pendingToolCalls: [{ toolUseId: 'd', name: 'find', input: value }],
    },
    { type: 'user.custom_tool_result', toolUseId: 'd', content: [value] },
    { type: 'agent.memory_write', path: text, content: value },
    { type: 'session.error', error: { message: text, fatal: true } },
  ].map((event, index) => ({ ...event, seq: index + 1, createdAt: '2026-01-01T00:00:00.000Z' }));

const opencode: PrivateFrames = (value, text) => {
  const first = (type: string, properties: object): object => ({
    directory: text,
    payload: { type, properties: { sessionID: 's', ...properties } },
  });
  const second = (type: string, data: object): object => ({
    type,
    created: 1_000,
    location: { directory: text },
    data: { sessionID: 's', ...data },
  });
  const part = (state: object): object =>
    first('message.part.updated', {
      part: { id: 'p', messageID: 'm', type: 'tool', tool: 'bash', callID: 'c', state },
    });
  return [
    first('session.updated', { info: { id: 's', title: text } }),
    part({ status: 'running', input: value }),
    first('permission.asked', { id: 'a', permission: 'bash', patterns: [text], metadata: value }),
    first('permission.replied', { requestID: 'a', reply: 'reject' }),
    part({
      status: 'completed',
      input: value,
      output: text,
      title: text,
      metadata: { answers: value },
    }),
    first('question.asked', { id: 'q', questions: [value] }),
    first('question.replied', { requestID: 'q', answers: [[text]] }),
    second('session.execution.started', {}),
    second('session.tool.called', { assistantMessageID: 'm', id: 'd', input: value }),
    second('permission.asked', { id: 'b', action: 'shell', resources: [text], metadata: value }),
    second('permission.replied', { requestID: 'b', reply: 'once' }),
    second('session.tool.success', { assistantMessageID: 'm', id: 'd', content: [value] }),
    second('form.created', { form: { id: 'f', sessionID: 's', title: text, fields: [value] } }),
    second('form.replied', { id: 'f', answer: value }),
    second('session.execution.failed', { error: { type: 'provider.auth', message: text } }),
  ];
};

const relay: PrivateFrames = (value, text) =>
  [
    { steps: [{ kind: 'turn', action: 'start' }], session: { id: 's', title: text, prompt: text } },
    { steps: [{ kind: 'tool', id: 'c', action: 'start', text: JSON.stringify(value) }] },
    {
      steps: [{ kind: 'request', id: 'q', action: 'start', label: text, text }],
      request: { id: 'q', kind: 'form', fields: [value], wire: value },
      changes: [{ type: 'patch', path: text, patch: text }],
    },
    { steps: [{ kind: 'request', id: 'q', action: 'end', resolution: 'answered' }] },
    { steps: [{ kind: 'tool', id: 'c', action: 'end', output: text, exitCode: 1 }] },
    { steps: [{ kind: 'turn', action: 'end', ending: 'failed', output: text }] },
  ].map((event) => ({ type: 'hook', family: 'run', summary: text, raw: value, ...event }));

export const PRIVATE_FRAMES: Record<string, PrivateFrames | undefined> = {
  'ag-ui': agUi,
  talos,
  noorden,
  opencode,
  relay,
};
