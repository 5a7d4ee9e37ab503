import { once } from 'node:events';
import { expect } from '@playwright/test';
import { WebSocket } from 'ws';

// biome-ignore lint/suspicious/noExplicitAny: tests read the relay's JSON without the product's types
export type Json = any;

/** Resolves to the first item of the very list that matched, since a second read may differ. */
async function firstOnceMatching(read: () => Promise<Json[]>, expected: object[]): Promise<Json> {
  let list: Json[] = [];
  await expect.poll(async () => (list = await read()), { intervals: [25] }).toMatchObject(expected);
  return list[0];
}

/** Pairs with a relay and talks to it as a browser does. */
export class RelayClient {
  readonly events: Json[] = [];

  private constructor(
    readonly url: string,
    readonly token: string,
  ) {}

  static async pair(link: string): Promise<RelayClient> {
    const { origin, hash } = new URL(link);
    const { token } = await new RelayClient(origin, '').call('pair', {
      code: hash.slice(1),
      name: 'Test',
    });
    return new RelayClient(origin, token);
  }

  async call(path: string, body?: object): Promise<Json> {
    const response = await fetch(`${this.url}/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    return response.json();
  }

  /** The socket ends with the relay. */
  async listen(): Promise<WebSocket> {
    const socket = new WebSocket(`${this.url}/v1/events`, [
      'session-companion.v1',
      `bearer.${this.token}`,
    ]);
    socket.on('message', (data) => this.events.push(JSON.parse(String(data))));
    await once(socket, 'open');
    return socket;
  }

  async requests(): Promise<Json[]> {
    return (await this.call('state')).requests;
  }

  async sessions(): Promise<Json[]> {
    return (await this.call('state')).sessions;
  }

  /** Waits until exactly these requests wait, and resolves to the first. */
  async expectRequests(...expected: object[]): Promise<Json> {
    return firstOnceMatching(() => this.requests(), expected);
  }

  async expectSessions(...expected: object[]): Promise<Json> {
    return firstOnceMatching(() => this.sessions(), expected);
  }

  /** Waits until the first session's turn has ended so. */
  async expectEnding(state = 'finished'): Promise<void> {
    await expect
      .poll(async () => (await this.sessions())[0].state, { intervals: [25] })
      .toBe(state);
  }

  /** Waits until some event has had such a step. */
  async expectStep(step: object): Promise<void> {
    await expect
      .poll(() => this.events.flatMap(({ steps = [] }) => steps), { intervals: [25] })
      .toContainEqual(expect.objectContaining(step));
  }

  /** Picks the choice with this label, and expects the agent to take it. */
  async answer(request: Json, label: string, rest: object = {}): Promise<void> {
    const choiceId = request.choices.find((choice: Json) => choice.label === label)?.id;
    const reply = await this.call(`requests/${request.id}/answer`, { choiceId, ...rest });
    expect(reply).toEqual({ result: 'accepted' });
  }

  async expectOutcome(request: Json, resolution: string): Promise<void> {
    await expect
      .poll(() => this.call(`requests/${request.id}`), { intervals: [25] })
      .toMatchObject({ isWaiting: false, outcome: { resolution } });
  }
}
