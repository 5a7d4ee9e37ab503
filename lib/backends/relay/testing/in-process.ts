import { vi } from 'vitest';
import { wait } from '@/lib/backends/testing/network';
import { ALLOW, DENY } from '@/lib/cards/choices';
import {
  type AboutRelay,
  hashOf,
  type PairedBrowser,
  proofOf,
  TOKEN_PROTOCOL_PREFIX,
} from '@/lib/protocol/relay';
import type { Card } from '@/lib/relay/core/card';
import { Hub } from '@/lib/relay/core/hub';
import { streamEvents } from '@/lib/relay/server/event-stream';
import { createRoutes } from '@/lib/relay/server/routes';
import type { Fetch } from '@/lib/stream/http';
import { version } from '@/package.json';
import { relay } from '..';

const PORT = 17_420;
const TOKEN = 'browser.secret';
const APPROVAL: Card<string> = {
  kind: 'approval',
  title: 'Run a command',
  details: [],
  warnings: [],
  options: [ALLOW, DENY].map((choice) => ({ ...choice, reply: () => choice.id })),
};

/** The relay's own hub and routes, with no agent and no socket. It replaces the global `WebSocket`. */
export class InProcessRelay {
  readonly backend = relay;
  readonly connection = { url: `http://127.0.0.1:${PORT}` };
  readonly secret = TOKEN;
  readonly browsers: PairedBrowser[] = [{ id: 'browser', name: 'Chrome', pairedAt: 0 }];
  readonly sockets = new Set<{ close(): void }>();
  /** Every request and every opening of a socket, as text. */
  readonly traffic: string[] = [];
  hub = new Hub();
  about: AboutRelay = { version, machine: 'desk', agents: [] };
  /** The port that its proofs name. */
  provesPort = PORT;
  private routes = this.createRoutes();

  constructor(lag: () => number = () => 0) {
    const server = this;
    vi.stubGlobal(
      'WebSocket',
      class {
        onopen?: () => void;
        onclose?: () => void;
        onmessage?: (event: { data: string }) => void;
        private inOrder: Promise<unknown> = Promise.resolve();
        private stop?: () => void;

        constructor(url: string, protocols: string[]) {
          server.traffic.push(`${url} ${protocols}`);
          server.sockets.add(this);
          this.later(() => {
            if (protocols[1] !== TOKEN_PROTOCOL_PREFIX + TOKEN) return this.close();
            this.stop = streamEvents(server.hub, (data) =>
              this.later(() => this.onmessage?.({ data })),
            );
            this.onopen?.();
          });
        }

        close() {
          this.stop?.();
          if (server.sockets.delete(this)) queueMicrotask(() => this.onclose?.());
        }

        private later(act: () => void) {
          this.inOrder = Promise.all([this.inOrder, wait(lag())]).then(
            () => server.sockets.has(this) && act(),
          );
        }
      },
    );
  }

  readonly fetch: Fetch = async (url, { method, body, headers }) => {
    this.traffic.push(JSON.stringify({ url, headers, body }));
    const length = { 'content-length': String(String(body ?? '').length) };
    return this.routes.request(url, {
      method,
      body,
      headers: { ...headers, ...length, host: new URL(url).host },
    });
  };

  ask(pick: number, key?: string): void {
    const sessionId = `session-${pick % 6}`;
    if (!this.hub.sessions().some(({ id }) => id === sessionId))
      this.hub.addSession({ id: sessionId });
    this.hub.requests.open({ sessionId, key, card: APPROVAL, deliver: async () => true });
  }

  dropStreams(): void {
    for (const socket of this.sockets) socket.close();
  }

  restart(): void {
    this.dropStreams();
    this.hub = new Hub();
    this.routes = this.createRoutes();
  }

  private createRoutes() {
    const isPaired = () => this.browsers.length > 0;
    return createRoutes({
      hub: this.hub,
      port: PORT,
      about: () => this.about,
      pairings: {
        redeem: (code) => (code === 'code' ? { token: TOKEN, renewed: [] } : undefined),
        authenticate: (token) => (token === TOKEN ? 'browser' : undefined),
        prove: (_, nonce) =>
          isPaired() ? proofOf(hashOf(TOKEN), nonce, this.provesPort) : undefined,
        list: () => this.browsers,
      },
    });
  }
}
