import { randomBytes } from 'node:crypto';
import type { Outlet } from '../outlet';
import { ANSWER_ROUTES } from './answer-routes';
import { CONTROL_ROUTES } from './control-routes';
import { demand, type Json, page, Refusal, success, type Version } from './envelope';
import { type SessionOptions, TalosSession } from './session';
import { pendingOf, rowOf } from './views';

const PAGE = `<!doctype html><html lang="en" data-talos-entrypoint="app"><meta charset="utf-8">
<title>TALOS simulator</title><link rel="stylesheet" href="/styles.css">
<h1>TALOS simulator</h1><p>This is a demo: the agents are scripted, and nothing that they ask for is really run.
<p>Pin Session Companion from the toolbar's extensions menu, or press Alt+Shift+S, to answer them.
Their raw events are in the Events panel of the developer tools.`;
const STYLES =
  ':root { color-scheme: light dark; font: 16px/1.5 system-ui; max-width: 40em; margin: 4em auto }';
const ROUTES = new Map(Object.entries({ ...ANSWER_ROUTES, ...CONTROL_ROUTES }));

const newToken = (): string => randomBytes(32).toString('hex');
const file = (text: string, type: string): Response =>
  new Response(text, { headers: { 'content-type': type } });

/** TALOS Desktop's local API, with its sign-in and its refusals. */
export class TalosSimulator {
  token = newToken();
  readonly sessions = new Map<string, TalosSession>();
  /** Every write that was accepted. */
  readonly accepted: { sessionId: string; route: string; body: Json }[] = [];
  /** Every request that was refused as malformed or forbidden. A correct client leaves it empty. */
  readonly violations: string[] = [];
  listReads = 0;
  /** Plays a fault: a response from here replaces TALOS's own. */
  intercept?: (request: Request) => Promise<Response | undefined> | Response | undefined;

  #count = 0;

  constructor(public version: Version = '0.1.25') {}

  get streams(): Outlet[] {
    return [...this.sessions.values()].flatMap(({ journal }) => journal.outlets);
  }

  /** Adds a session whose first turn has begun. */
  start(title: string, options: SessionOptions = {}): TalosSession {
    const session = this.create(title, options);
    session.begin(options.prompt);
    return session;
  }

  /** Adds a session that has had no turn, as only the newer version can. */
  create(title: string, options: SessionOptions = {}): TalosSession {
    const session = new TalosSession(options.id ?? `s${++this.#count}`, title, options, this);
    session.state.primoMessaggioAtteso = true;
    this.sessions.set(session.id, session);
    return session;
  }

  /** The server restarts inside the running app, which keeps its token. */
  restart(): void {
    for (const session of this.sessions.values()) session.restart();
  }

  /** The app is launched again, which signs every browser out. */
  relaunch(): void {
    this.token = newToken();
    this.restart();
  }

  async handle(request: Request): Promise<Response> {
    try {
      return (await this.intercept?.(request)) ?? (await this.#route(request));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if ([400, 403, 405, 422].includes(error.status))
        this.violations.push(`${request.method} ${request.url}: ${error.code}`);
      return error.toResponse();
    }
  }

  async #route(request: Request): Promise<Response> {
    const { method, headers } = request;
    const url = new URL(request.url);
    demand(['127.0.0.1', 'localhost', '[::1]'].includes(url.hostname), 'HOST_FORBIDDEN');
    const site = headers.get('sec-fetch-site') ?? 'none';
    const origin =
      headers.get('origin') ?? (['same-origin', 'none'].includes(site) ? url.origin : site);
    if (method !== 'GET' && origin !== url.origin) throw new Refusal(403, 'ORIGIN_FORBIDDEN');
    const isSignedIn = headers.get('cookie')?.split('; ').includes(`talos_token=${this.token}`);
    if (!url.pathname.startsWith('/api/')) return this.#page(url, isSignedIn);
    if (!isSignedIn) throw new Refusal(401, 'AUTH_REQUIRED');
    if (this.version === '0.2.3' && site.endsWith('-site') && origin !== url.origin)
      throw new Refusal(403, 'ORIGIN_FORBIDDEN');

    const [collection, id, ...rest] = url.pathname
      .slice('/api/v1/'.length)
      .split('/')
      .map(decodeURIComponent);
    const allowed = method === 'GET' ? this.#parameters(rest.join('/')) : [];
    demand([...url.searchParams.keys()].every((key) => allowed.includes(key)));
    if (collection === 'workflows') return this.#proposal(id, rest, request);
    if (collection === 'health') return success({ status: 'ok' });
    if (collection === 'artifacts') return file(`<h1>Artifact ${Number(id)}</h1>`, 'text/html');
    if (collection === 'sessions' && id === undefined) return this.#list();
    const session = collection === 'sessions' ? this.sessions.get(id ?? '') : undefined;
    if (!session) throw new Refusal(404, 'NOT_FOUND');
    return method === 'GET'
      ? read(session, rest, url.searchParams, headers.get('last-event-id'))
      : this.#write(session, rest.join('/'), request);
  }

  /** TALOS also takes `capacita` on a stream, but then waits on more, so no client of ours may. */
  #parameters(route: string): string[] {
    if (route === 'workflows' || route === 'workflow-proposals') return ['offset', 'limit'];
    return route === 'pending' && this.version === '0.2.3' ? ['capacita'] : [];
  }

  #page({ pathname, searchParams }: URL, isSignedIn = false): Response {
    if (pathname === '/styles.css') return file(STYLES, 'text/css');
    if (pathname !== '/') throw new Refusal(404, 'NOT_FOUND');
    if (!searchParams.has('token'))
      return isSignedIn || this.version === '0.1.25'
        ? file(PAGE, 'text/html')
        : new Response('<!doctype html><title>Sign in</title>', { status: 401 });
    if (searchParams.get('token') !== this.token) throw new Refusal(401, 'AUTH_REQUIRED');
    const cookie = `talos_token=${this.token}; HttpOnly; SameSite=Strict; Path=/`;
    return new Response(null, { status: 302, headers: { location: '/', 'set-cookie': cookie } });
  }

  #list(): Response {
    this.listReads++;
    const all = [...this.sessions.values()].reverse();
    const above = new Set(
      all.filter((session) => pendingOf(session)).flatMap(({ ancestors }) => ancestors),
    );
    return success({
      items: all.map((session) => ({ ...rowOf(session), inAttesaDiscendente: above.has(session) })),
    });
  }

  async #proposal(id: string, [, version, action]: string[], request: Request): Promise<Response> {
    const proposal = [...this.sessions.values()]
      .flatMap(({ proposals }) => proposals)
      .find((one) => one.workflowId === id && String(one.version) === version);
    if (!proposal) throw new Refusal(404, 'WORKFLOW_PROPOSAL_NOT_FOUND');
    if (request.method === 'GET') return success(proposal.view());
    demand(request.headers.get('content-type')?.startsWith('application/json'));
    const body = (await request.json().catch(() => demand(false))) as Json;
    const data = proposal.command(action, body);
    this.accepted.push({ sessionId: proposal.session.id, route: `workflow/${action}`, body });
    return success(data, action === 'start' ? 202 : 200);
  }

  async #write(session: TalosSession, route: string, request: Request): Promise<Response> {
    const act = ROUTES.get(route);
    if (!act) throw new Refusal(405, 'METHOD_NOT_ALLOWED');
    demand(
      route !== 'plan-decision' ||
        request.headers.get('content-type')?.startsWith('application/json'),
    );
    const body = (await request.json().catch(() => demand(false))) as Json;
    if (session.leased) throw new Refusal(409, 'SESSION_LEASED');
    const isRepeat = session.settledBy.has(String(body.requestId));
    const data = act(session, body);
    if (!isRepeat) this.accepted.push({ sessionId: session.id, route, body });
    return success(data);
  }
}

function read(
  session: TalosSession,
  [route, runId, part]: string[],
  query: URLSearchParams,
  cursor: string | null,
): Response {
  const run = session.runs.find((candidate) => candidate.runId === runId);
  if (route === 'events') return session.journal.subscribe(cursor, session.queue);
  if (route === 'pending')
    return success({ pending: pendingOf(session, query.get('capacita') === 'chiamata-dal-testo') });
  if (route === 'queue') return success(session.queue);
  if (route === 'export') return success({ eventi: session.journal.events });
  if (route === 'workflows' && !runId)
    return success(page(session.runs.map((each) => each.item()).reverse(), query));
  if (route === 'workflow-proposals')
    return success(
      page(
        session.proposals.map((each) => each.item()),
        query,
      ),
    );
  if (run && part === 'graph') return success(run.graph());
  if (run && part === 'events') return run.subscribe(cursor);
  throw new Refusal(404, 'NOT_FOUND');
}
