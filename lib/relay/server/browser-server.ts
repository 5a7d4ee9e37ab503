import { once } from 'node:events';
import { createServer, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { type WebSocket, WebSocketServer } from 'ws';
import { SUBPROTOCOL, TOKEN_PROTOCOL_PREFIX } from '@/lib/protocol/relay';
import type { Pairings } from '../state/pairings';
import { streamEvents } from './event-stream';
import { webPageFault } from './request-guard';
import { createRoutes, NOT_PAIRED, type RouteDeps } from './routes';

const MAX_CONNECTIONS = 256;
/** A browser that is this far behind is dropped, and reads the state anew when it comes back. */
const MAX_UNSENT_BYTES = 32 * 2 ** 20;

export interface BrowserServer {
  port: number;
  /** The ids of the browsers that listen now. */
  connected(): string[];
  /** Without this, a browser that was revoked would notice only at the next event. */
  dropRevoked(): void;
}

function refuseUpgrade(socket: Duplex, status: number, message: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`;
  socket.on('error', () => {}).end(head + JSON.stringify({ message }), () => socket.destroy());
}

/** Serves paired browsers on loopback. Port 0 takes a free one. */
export async function serveBrowsers(
  { hub, pairings, about }: Omit<RouteDeps, 'port'> & { pairings: Pairings },
  wantedPort: number,
): Promise<BrowserServer> {
  const server = createServer({ noDelay: true, requestTimeout: 10_000 });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const { fetch } = createRoutes({ hub, pairings, about, port });
  server.on('request', getRequestListener(fetch, { overrideGlobalObjects: false }));

  const browserIds = new Map<WebSocket, string>();
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 1_024,
    handleProtocols: () => SUBPROTOCOL,
  });
  server.on('upgrade', (request, socket, head) => {
    const fault = webPageFault(request.headers);
    if (fault) return refuseUpgrade(socket, 403, fault);
    const token = request.headers['sec-websocket-protocol']?.split(TOKEN_PROTOCOL_PREFIX)[1];
    const id = pairings.authenticate(token ?? '');
    if (!id) return refuseUpgrade(socket, 401, NOT_PAIRED);
    sockets.handleUpgrade(request, socket, head, (client) => {
      browserIds.set(client, id);
      const stop = streamEvents(hub, (message) => {
        if (pairings.isPaired(id) && client.bufferedAmount < MAX_UNSENT_BYTES) client.send(message);
        else client.terminate();
      });
      client.on('error', () => client.terminate());
      client.on('close', () => {
        stop();
        browserIds.delete(client);
        if (![...browserIds.values()].includes(id)) hub.setLooking(id, false);
      });
    });
  });

  return {
    port,
    connected: () => [...new Set(browserIds.values())],
    dropRevoked(): void {
      for (const [client, id] of browserIds) if (!pairings.isPaired(id)) client.terminate();
    },
  };
}
