import { Outlet } from '../outlet';
import { type Asked, type Json, StandInSession } from './stand-in-session';

const frame = (payload: Json, directory?: string): string =>
  `data: ${JSON.stringify({ directory, payload })}\n\n`;
const refuse = (status: number, name: string): Response => Response.json({ name }, { status });

/** OpenCode's first API without a process, traps included, for tests that run on fake timers. */
export class OpenCodeStandIn {
  readonly password = 'open sesame';
  readonly sessions: StandInSession[] = [];
  /** Every reply that was accepted. */
  readonly accepted: { asked: Asked; reply: string }[] = [];
  /** Plays a fault: a response from here replaces the server's own. */
  intercept?: (request: Request) => Promise<Response | undefined> | Response | undefined;
  #outlets: Outlet[] = [];

  constructor(
    /** The folder that it was started in. */
    readonly directory = '/srv/shop',
    /** The sessions of all the processes that share its home. Only its own are in `sessions`. */
    readonly stored: StandInSession[] = [],
  ) {}

  get streams(): Outlet[] {
    this.#outlets = this.#outlets.filter(({ open }) => open);
    return this.#outlets;
  }

  create(title: string, directory = this.directory, parent?: StandInSession): StandInSession {
    const publish = (type: string, properties: Json): void => {
      for (const outlet of this.streams) outlet.write(frame({ type, properties }, directory));
    };
    const id = `ses_${this.stored.length + 1}`;
    const session = new StandInSession(id, title, directory, parent, publish);
    this.sessions.push(session);
    this.stored.push(session);
    return session;
  }

  /** Stops a session and its sub-agents. */
  abort(session: StandInSession): void {
    for (const child of this.sessions) if (child.parent === session) this.abort(child);
    session.abort();
  }

  dropStreams(): void {
    for (const outlet of this.streams) outlet.close();
  }

  restart(): void {
    this.dropStreams();
    for (const session of this.sessions) session.restart();
  }

  async handle(request: Request): Promise<Response> {
    return (await this.intercept?.(request)) ?? this.route(request);
  }

  /** The server's own response, whatever `intercept` would say. */
  async route(request: Request): Promise<Response> {
    if (request.headers.get('authorization') !== `Basic ${btoa(`opencode:${this.password}`)}`) {
      return new Response(null, { status: 401 });
    }
    const { pathname, searchParams } = new URL(request.url);
    const body = request.method === 'POST' ? ((await request.json()) as Json) : undefined;
    const here = this.sessions.filter((s) => s.directory === searchParams.get('directory'));
    const [, collection, id, verb] = pathname.split('/');
    if (collection === 'permission' || collection === 'question') {
      const listed = here.flatMap((s) => s.listed).filter(({ type }) => type === collection);
      if (!body) return list(listed);
      const asked = listed.find((candidate) => candidate.id === id);
      if (asked) return this.#reply(asked, verb, body);
      const _tag = collection === 'question' ? 'QuestionNotFoundError' : 'PermissionNotFoundError';
      return Response.json({ _tag, requestID: id }, { status: 404 });
    }
    if (collection !== 'session' || id === 'status') return this.#read(pathname, here);

    const session = this.stored.find((s) => s.id === id && !s.deleted);
    if (verb === 'abort') {
      if (session && this.sessions.includes(session)) this.abort(session);
      return Response.json(true);
    }
    if (!session) return refuse(404, 'NotFoundError');
    if (verb === 'prompt_async') {
      session.prompt((body as { parts: [{ text: string }] }).parts[0].text);
      return new Response(null, { status: 204 });
    }
    const limit = Number(searchParams.get('limit'));
    return Response.json(verb === 'message' ? session.messages.slice(-limit) : session.info());
  }

  #read(path: string, here: StandInSession[]): Response {
    switch (path) {
      case '/global/event':
        return this.#subscribe();
      case '/global/health':
        return Response.json({ healthy: true, version: '1.19.5' });
      case '/experimental/session':
        return Response.json(this.stored.flatMap((s) => (s.deleted ? [] : [s.info()])));
      case '/session/status':
        return Response.json(
          Object.fromEntries(here.flatMap((s) => (s.busy ? [[s.id, s.status()]] : []))),
        );
      case '/path':
        return Response.json({ config: '/home/dev/.config/opencode', directory: this.directory });
      case '/vcs':
        return Response.json({ branch: 'main' });
      case '/api/session/active':
        return Response.json({ data: {} });
      default:
        return new Response('<!doctype html>', { headers: { 'content-type': 'text/html' } });
    }
  }

  #subscribe(): Response {
    const outlet = new Outlet(frame({ type: 'server.heartbeat', properties: {} }), 10_000);
    outlet.write(frame({ type: 'server.connected', properties: {} }));
    this.#outlets.push(outlet);
    return outlet.response;
  }

  #reply(asked: Asked, verb: string | undefined, body: Json): Response {
    const isValid =
      asked.type === 'permission'
        ? ['once', 'always', 'reject'].includes(String(body.reply))
        : verb === 'reject' || Array.isArray(body.answers);
    if (!isValid) return refuse(400, 'BadRequest');
    const reply = String(body.reply ?? verb);
    this.accepted.push({ asked, reply });
    asked.session.reply(asked, reply);
    return Response.json(true);
  }
}

/** OpenCode cannot serialise a `glob` that has no `path`, and then fails the whole list. */
function list(listed: Asked[]): Response {
  if (listed.some(({ body }) => body.permission === 'glob')) return refuse(400, 'BadRequest');
  return Response.json(listed.map(({ body }) => body));
}
