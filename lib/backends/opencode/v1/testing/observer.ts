import { expect, onTestFinished } from 'vitest';
import { Rig } from '@/lib/inbox/testing/rig';
import type { AgentRequest } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';
import { v1 } from '..';

export const PATIENCE = { timeout: 30_000, interval: 25 };
export const DONE = { status: 'done' };

export function choiceOf(request: AgentRequest, label: string) {
  return request.choices.find((choice) => choice.label === label);
}

export function said(text: string) {
  return { lastMessage: expect.stringContaining(text) };
}

/** The shared rig on a real server and the real clock, with the waits that those need. */
export class Observer extends Rig {
  /** At the test's end, every frame that it heard must have been understood. */
  constructor(server: { url: string; password: string }, options = {}) {
    super({
      backend: v1,
      connection: { url: server.url, options },
      secret: server.password,
      fetch,
      alerts: { onFailure: true },
    });
    onTestFinished(() => {
      this.kill();
      const frames = this.logged.filter(({ origin }) => origin === 'live');
      expect(frames.filter((frame) => v1.decoder.decode(frame).flaw)).toEqual([]);
    });
  }

  async online() {
    await this.boot();
    await expect.poll(() => this.status, PATIENCE).toEqual({ state: 'online' });
    return this;
  }

  reaches(sessionId: string, expected: Partial<Session>) {
    return expect.poll(() => this.session(sessionId), PATIENCE).toMatchObject(expected);
  }

  /** Waits until the session has exactly this many complete cards. */
  async cardsOf(sessionId: string, count: number) {
    const read = () => this.cards.filter((card) => card.sessionId === sessionId && !card.partial);
    await expect.poll(read, PATIENCE).toHaveLength(count);
    return read();
  }

  async card(sessionId: string) {
    return (await this.cardsOf(sessionId, 1))[0];
  }

  async answer(sessionId: string, label: string, more = {}) {
    expect(await this.pick(label, more, (await this.card(sessionId)).id)).toEqual(DONE);
  }

  /** Waits until the next worker would start with this request. */
  saves({ id }: AgentRequest) {
    return expect.poll(() => this.saved.get('requests'), PATIENCE).toContain(id);
  }

  /** Waits for the request's one row in History. */
  records({ id }: AgentRequest, decision: string) {
    const rows = () =>
      this.decisions.filter(({ key }) => key.includes(id)).map((row) => row.decision);
    return expect.poll(rows, PATIENCE).toEqual([decision]);
  }
}
