import type { Outlet } from '../outlet';
import { type PostedEvent, Refusal, readPost } from './posts';
import { type EventBody, type SessionOptions, SimulatedSession, type StoredEvent } from './session';

const EVENTS_ROUTE = /^\/v1\/sessions\/([^/]+)\/events(\/stream)?$/;

function readAfterSeq({ searchParams }: URL): number {
  const stray = [...searchParams.keys()].find((name) => name !== 'afterSeq');
  if (stray) throw new Refusal(400, `Unknown parameter ${stray}.`);
  const afterSeq = searchParams.get('afterSeq') ?? '0';
  if (!/^\d+$/.test(afterSeq)) throw new Refusal(400, 'afterSeq must be a whole number.');
  return Number(afterSeq);
}

/**
 * Noorden's published events behind assumed routes. Where the reference is silent it tells as
 * little as it can: the list has no revision, pages are unmarked, a repeat looks like a success.
 */
export class NoordenSimulator {
  key = 'simulated-key';
  hasList = true;
  pageSize = 100;
  readonly sessions = new Map<string, SimulatedSession>();
  /** What was posted over HTTP and stored. Repeats and refusals are left out. */
  readonly posted: (PostedEvent & { sessionId: string })[] = [];
  /** Every request, as `GET /v1/sessions`. */
  readonly requests: string[] = [];
  #limitedUntil = 0;
  #calls = 0;

  /** The event streams that are open now. */
  get streams(): Outlet[] {
    return [...this.sessions.values()].flatMap((session) => session.streams);
  }

  addSession(options: SessionOptions = {}): string {
    const id = options.id ?? `sess_${this.sessions.size + 1}`;
    this.sessions.set(id, new SimulatedSession(id, options));
    return id;
  }

  emit(sessionId: string, event: EventBody): StoredEvent {
    return this.#session(sessionId).emit(event);
  }

  /** Returns the call's `toolUseId`. */
  askCustomTool(sessionId: string, name: string, input: unknown = {}): string {
    const toolUseId = `toolu_${++this.#calls}`;
    this.#session(sessionId).ask({ type: 'agent.custom_tool_use', toolUseId, name, input });
    return toolUseId;
  }

  /** Returns the call's `toolUseId`. Unless `marked`, only the idle status shows that it waits. */
  askConfirmation(
    sessionId: string,
    name: string,
    input: unknown = {},
    { marked = true, mcp = false }: { marked?: boolean; mcp?: boolean } = {},
  ): string {
    const toolUseId = `toolu_${++this.#calls}`;
    const type = mcp ? 'agent.mcp_tool_use' : 'agent.tool_use';
    const mark = marked && { evaluatedPermission: 'ask' };
    this.#session(sessionId).ask({ type, toolUseId, name, input, ...mark });
    return toolUseId;
  }

  /** Answers as the customer's own backend would: with `text`, or by allowing the call. */
  answerElsewhere(sessionId: string, toolUseId: string, text = 'From the backend'): void {
    const session = this.#session(sessionId);
    session.accept(
      session.pending.get(toolUseId) === 'agent.custom_tool_use'
        ? {
            type: 'user.custom_tool_result',
            toolUseId,
            content: [{ type: 'text', text }],
            idempotencyKey: `ctr-${toolUseId}`,
          }
        : { type: 'user.tool_confirmation', toolUseId, decision: 'allow' },
    );
  }

  interrupt(sessionId: string): void {
    this.#session(sessionId).accept({ type: 'user.interrupt' });
  }

  waiting(): { sessionId: string; id: string }[] {
    return [...this.sessions].flatMap(([sessionId, { pending }]) =>
      [...pending.keys()].map((id) => ({ sessionId, id })),
    );
  }

  /** Answers every request with 429 and `Retry-After` for this long. */
  rateLimit(seconds: number): void {
    this.#limitedUntil = Date.now() + seconds * 1000;
  }

  dropStreams(): void {
    for (const stream of this.streams) stream.close();
  }

  async handle(request: Request): Promise<Response> {
    const url = new URL(request.url);
    this.requests.push(`${request.method} ${url.pathname}${url.search}`);
    const waitSeconds = Math.ceil((this.#limitedUntil - Date.now()) / 1000);
    try {
      if (request.headers.get('authorization') !== `Bearer ${this.key}`) {
        throw new Refusal(401, 'Unknown API key.');
      }
      if (waitSeconds > 0) throw new Refusal(429, 'Too many requests.');
      return await this.#route(request, url);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { status, message } = error;
      const headers = status === 429 ? { 'retry-after': String(waitSeconds) } : undefined;
      return Response.json({ error: { message } }, { status, headers });
    }
  }

  async #route(request: Request, url: URL): Promise<Response> {
    const { method } = request;
    if (method === 'GET' && url.pathname === '/v1/sessions' && this.hasList) {
      const data = [...this.sessions.values()].map(({ id, status, agentId, options }) => {
        return { id, title: options.title, status, agentId, parentSessionId: options.parentId };
      });
      return Response.json({ data });
    }
    const [, id, isStream] = EVENTS_ROUTE.exec(url.pathname) ?? [];
    if (!id) throw new Refusal(404, 'No such route.');
    const session = this.#session(decodeURIComponent(id));
    if (method === 'GET') {
      const afterSeq = readAfterSeq(url);
      if (isStream) return session.subscribe(afterSeq);
      return Response.json({ data: session.events.slice(afterSeq, afterSeq + this.pageSize) });
    }
    if (method !== 'POST' || isStream) throw new Refusal(405, 'Method not allowed.');
    for (const event of await readPost(request)) {
      if (session.accept(event)) this.posted.push({ sessionId: session.id, ...event });
    }
    return Response.json({});
  }

  #session(id: string): SimulatedSession {
    const session = this.sessions.get(id);
    if (!session) throw new Refusal(404, `No session ${id}.`);
    return session;
  }
}
