import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Handler {
  handle(request: Request): Promise<Response> | Response;
}

export interface Served {
  url: string;
  /** Breaks every connection, as a network fault would. */
  cut(): void;
  close(): Promise<void>;
}

/** Serves a simulator over HTTP/1.1 on loopback. */
export async function serve(handler: Handler, port = 0): Promise<Served> {
  const server = createServer({ noDelay: true }, async (incoming, outgoing) => {
    const { method = 'GET', url, headers } = incoming;
    const hungUp = new AbortController();
    outgoing.on('close', () => hungUp.abort());
    try {
      const response = await handler.handle(
        new Request(`http://${headers.host}${url}`, {
          method,
          headers: headers as Record<string, string>,
          body: method === 'POST' ? await buffer(incoming) : undefined,
          signal: hungUp.signal,
        }),
      );
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
      const socket = new WritableStream({
        write: async (chunk) =>
          void (outgoing.write(chunk) || (await once(outgoing, 'drain', hungUp))),
      });
      await response.body?.pipeTo(socket, hungUp);
      outgoing.end();
    } catch (error) {
      if (!hungUp.signal.aborted) console.error(error);
      outgoing.destroy();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut: () => server.closeAllConnections(),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
