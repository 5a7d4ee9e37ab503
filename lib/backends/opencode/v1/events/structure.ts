const USAGE = [
  'cost',
  'tokens.input',
  'tokens.output',
  'tokens.reasoning',
  'tokens.cache.read',
  'tokens.cache.write',
];
const TIMES = ['created', 'updated', 'completed', 'start', 'end'].map((key) => `time.${key}`);

function under(prefix: string, paths: string[]): string[] {
  return paths.map((path) => `${prefix}.${path}`);
}

/** Paths within `properties`, by event type. */
const PROPERTIES = {
  'session.*': [
    'status.type',
    'error.name',
    'error.data.statusCode',
    ...under('info', ['id', 'parentID', 'revert.messageID', ...TIMES, ...USAGE]),
  ],
  'message.*': [
    'messageID',
    'partID',
    'time',
    ...under('info', [
      'id',
      'role',
      'parentID',
      'modelID',
      'finish',
      'error.name',
      ...TIMES,
      ...USAGE,
    ]),
    ...under('part', [
      'id',
      'type',
      'messageID',
      'callID',
      'tool',
      'synthetic',
      ...TIMES,
      ...USAGE,
    ]),
    ...under('part.state', ['status', 'metadata.exit', ...TIMES]),
  ],
  'permission.*': [
    'id',
    'requestID',
    'reply',
    'permission',
    'action',
    'tool.messageID',
    'tool.callID',
    'source.messageID',
    'source.callID',
  ],
  'question.*': ['id', 'requestID', 'tool.messageID', 'tool.callID'],
  'session.next.*': [
    'timestamp',
    'messageID',
    'assistantMessageID',
    'callID',
    'textID',
    'reasoningID',
    'name',
    'tool',
    'finish',
    'model.id',
    'revert.messageID',
    'structured.exit',
    ...USAGE,
  ],
};

/** The global stream wraps each event in `payload`, and the stream of one directory does not. */
export const STRUCTURE = ['payload.', ''].flatMap((root) => [
  `${root}id`,
  `${root}type`,
  `${root}properties.sessionID`,
  ...Object.entries(PROPERTIES).flatMap(([type, paths]) =>
    under(`${type}:${root}properties`, paths),
  ),
]);
