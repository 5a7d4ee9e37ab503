import { expect } from 'vitest';
import type { Watcher } from '@/lib/model/backend';
import type { AgentRequest, Answer, Choice, SendResult } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';
import { fakeHost } from '../../../testing/fake-host';
import { opencode } from '..';

export const PATIENCE = { timeout: 30_000, interval: 25 };

export function choiceOf(request: AgentRequest, id: string): Choice | undefined {
  return request.choices.find((choice) => choice.id === id);
}

/** A watcher, seen as a person sees it. */
export class Observer {
  readonly fake: ReturnType<typeof fakeHost>;
  readonly watcher: Watcher;
  /** Every request that was on offer, however briefly. */
  readonly everOffered = new Set<string>();

  constructor(options: Parameters<typeof fakeHost>[1]) {
    const changed = (): void => {
      for (const { id } of this.watcher?.requests() ?? []) this.everOffered.add(id);
    };
    this.fake = fakeHost(opencode, { changed, ...options });
    this.watcher = opencode.watch(this.fake.host);
  }

  async online(): Promise<this> {
    await expect.poll(() => this.watcher.status(), PATIENCE).toEqual({ state: 'online' });
    return this;
  }

  session(id: string): Session | undefined {
    return this.watcher.sessions().find((session) => session.id === id);
  }

  async reaches(sessionId: string, expected: Partial<Session>): Promise<void> {
    await expect.poll(() => this.session(sessionId), PATIENCE).toMatchObject(expected);
  }

  /** Waits until the session has exactly this many complete cards. */
  async cards(sessionId: string, count: number): Promise<AgentRequest[]> {
    const read = (): AgentRequest[] =>
      this.watcher.requests().filter((card) => card.sessionId === sessionId && !card.partial);
    await expect.poll(read, PATIENCE).toHaveLength(count);
    return read();
  }

  async card(sessionId: string): Promise<AgentRequest> {
    return (await this.cards(sessionId, 1))[0];
  }

  /** Picks a choice as it stands on this copy of the card. */
  pick(request: AgentRequest, choiceId: string, more: Partial<Answer> = {}): Promise<SendResult> {
    const { alsoSettles } = choiceOf(request, choiceId) ?? {};
    return this.watcher.answer(request, { choiceId, alsoSettles, ...more });
  }

  decision({ id }: AgentRequest): string | undefined {
    return this.fake.decisions.find(({ requestId }) => requestId === id)?.decision;
  }
}
