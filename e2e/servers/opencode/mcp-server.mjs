// An MCP server on standard input and output. Its one tool, `order`, writes the order to a file.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'order', inputSchema: { type: 'object' } }] }),
  'tools/call': ({ arguments: { file, item } }) => {
    writeFileSync(file, item);
    return { content: [{ type: 'text', text: 'Ordered.' }] };
  },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const result = methods[method]?.(params) ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}
