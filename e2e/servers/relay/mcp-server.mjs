// An MCP server on standard input and output. `save` writes a file, and `survey` asks for a form.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const FORM = {
  message: 'How should it be shipped?',
  requestedSchema: {
    type: 'object',
    required: ['carrier'],
    properties: {
      carrier: {
        type: 'string',
        title: 'Carrier',
        oneOf: [
          { const: 'post', title: 'By post' },
          { const: 'bike', title: 'By bike' },
        ],
      },
      parcels: { type: 'integer', title: 'Parcels' },
    },
  },
};
const TOOLS = ['save', 'survey'].map((name) => ({
  name,
  description: name,
  inputSchema: {
    type: 'object',
    properties: { path: { type: 'string' }, text: { type: 'string' } },
  },
}));

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const finish = (id, text) => send({ id, result: { content: [{ type: 'text', text }] } });

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'depot', version: '1' };
    send({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  } else if (method === 'tools/list') {
    send({ id, result: { tools: TOOLS } });
  } else if (params?.name === 'save') {
    writeFileSync(params.arguments.path, params.arguments.text);
    finish(id, 'Saved');
  } else if (params?.name === 'survey') {
    // The form's id carries the call's, for when the answer comes.
    send({ id: JSON.stringify([id]), method: 'elicitation/create', params: FORM });
  } else if (!method) {
    finish(JSON.parse(id)[0], JSON.stringify(result));
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: 'Method not found' } });
  }
}
