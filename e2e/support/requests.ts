export const DATABASE = {
  id: 'database',
  header: 'Database',
  question: 'Which database should the tests use?',
  why: 'The suite needs one before it can run.',
  options: [
    { label: 'SQLite', description: 'In memory', recommended: true },
    { label: 'Postgres', description: 'As in production', preview: 'postgres://localhost/test' },
  ],
};

export const TARGETS = {
  id: 'targets',
  question: 'Which targets?',
  multiSelect: true,
  options: [{ label: 'Linux' }, { label: 'macOS' }, { label: 'Windows' }],
};

export const RELEASE_NAME = { id: 'name', question: 'What is the release called?' };

export const TICKET_FORM = {
  message: 'Describe the ticket.',
  requestedSchema: {
    type: 'object',
    required: ['title', 'points'],
    properties: {
      title: { type: 'string', title: 'Title', minLength: 3 },
      points: { type: 'integer', title: 'Points', minimum: 1, maximum: 8 },
      priority: {
        type: 'string',
        title: 'Priority',
        enum: ['p1', 'p2'],
        enumNames: ['Urgent', 'Normal'],
      },
      labels: { type: 'array', title: 'Labels', items: { type: 'string', enum: ['bug', 'docs'] } },
      notify: { type: 'boolean', title: 'Notify the team' },
      owner: { type: 'string', title: 'Owner', format: 'email' },
    },
  },
};

export function edit(path: string, before: string | null, after: string): Record<string, unknown> {
  return { tipo: 'scrivi', percorso: path, contenutoPrima: before, contenutoProposto: after };
}
