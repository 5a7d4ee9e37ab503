const TOKENS = ['value.usage.prompt_tokens', 'value.usage.completion_tokens', 'value.usage.cost'];

/** By event type, the fields that hold an outcome or a figure, and none of anybody's text. */
const BY_TYPE: Record<string, string[]> = {
  RunStarted: ['input.origine'],
  RunError: ['code', 'classe'],
  QueuedMessageDelivered: ['origine'],
  ToolCallStart: ['toolCallName', 'parentMessageId', 'avviatoA'],
  ToolCallResult: ['isError', 'exitCode', 'durataMs'],
  ComandoUtenteFinito: ['codice'],
  HookInvoked: ['esito.consentito'],
  ApprovalRequested: ['azione.tipo', 'azione.toolCallId', 'rigiocoAttesa'],
  ApprovalResolved: ['approvato', 'ambito', 'motivo'],
  UserQuestionResolved: ['status', 'da', 'motivo'],
  McpElicitationRequested: ['mode'],
  McpElicitationResolved: ['action', 'da', 'motivo'],
  'talos.plan': ['requestId', 'toolCallId', 'status', 'revision', 'decisione', 'motivo', 'at'].map(
    (field) => `value.${field}`,
  ),
  'talos.agenti': ['value.childId', 'value.reason', 'value.emittedAt'],
  'talos.agent-dialogue': ['value.status', 'value.at'],
  'talos.compattazione': ['value.fase', 'value.compattato', 'value.at'],
  'talos.provider-retry': ['requestId', 'fase', 'tentativo', 'tentativiMassimi', 'httpStatus'].map(
    (field) => `value.${field}`,
  ),
  'consumo-fornitore': TOKENS,
  'run-update': ['status', 'total', 'terminated', 'resync'],
  'run-error': ['code'],
};

const IDS = ['threadId', 'runId', 'messageId', 'toolCallId', 'requestId', 'comandoId'];

export const STRUCTURE = [
  ...['type', 'name', '_sequenza', 'at', 'timestamp', ...IDS],
  ...Object.entries(BY_TYPE).flatMap(([type, paths]) => paths.map((path) => `${type}:${path}`)),
];
