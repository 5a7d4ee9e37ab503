import { Outlet } from '../outlet';
import { type Served, serve } from '../serve';

interface RpcMessage {
  id?: string | number;
  method?: string;
  params?: { protocolVersion?: string; arguments?: object };
  result?: unknown;
}

function frame(message: object): string {
  return `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
}

/** An MCP server with one tool, `ask`, whose arguments are a form to show. It returns the answer. */
export function startMcpServer(): Promise<Served> {
  const calls = new Map<unknown, (answer: unknown) => void>();

  function elicit({ id, params }: RpcMessage): Response {
    const outlet = new Outlet(':\n\n', 15_000);
    const formId = `form ${id}`;
    calls.set(formId, (answer) => {
      outlet.write(
        frame({ id, result: { content: [{ type: 'text', text: JSON.stringify(answer) }] } }),
      );
      outlet.close();
    });
    outlet.write(frame({ id: formId, method: 'elicitation/create', params: params?.arguments }));
    return outlet.response;
  }

  return serve({
    async handle(request) {
      if (request.method !== 'POST') return new Response(null, { status: 405 });
      const message = (await request.json()) as RpcMessage;
      const { id, method, params } = message;
      const reply = (body: object): Response => Response.json({ jsonrpc: '2.0', id, ...body });
      if (!method) calls.get(id)?.(message.result);
      if (!method || id === undefined) return new Response(null, { status: 202 });
      if (method === 'tools/call') return elicit(message);
      if (method === 'tools/list')
        return reply({ result: { tools: [{ name: 'ask', inputSchema: { type: 'object' } }] } });
      if (method !== 'initialize')
        return reply({ error: { code: -32601, message: 'No such method' } });
      const serverInfo = { name: 'shop', version: '1' };
      const { protocolVersion } = params ?? {};
      return reply({ result: { protocolVersion, serverInfo, capabilities: { tools: {} } } });
    },
  });
}
