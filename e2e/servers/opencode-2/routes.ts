import type { Form, Session, Wait } from './session';
import type { ServiceState } from './state';

const OWN_FOLDER = '/home/dev';
const DECISIONS: unknown[] = ['once', 'always', 'reject'];

interface Incoming {
  method: string;
  url: URL;
  headers: Headers;
  body?: Record<string, unknown>;
}

function data(value: unknown): Response {
  return Response.json({ data: value });
}

function empty(status: number): Response {
  return new Response(null, { status });
}

function error(status: number, _tag: string, message = _tag): Response {
  return Response.json({ _tag, message }, { status });
}

function folderOf({ url }: Incoming): string {
  return url.searchParams.get('location[directory]') ?? OWN_FOLDER;
}

function faultIn(answer: Record<string, unknown>, { fields }: Form): string | undefined {
  const types: Record<string, string> = {
    integer: 'number',
    external: 'boolean',
    multiselect: 'object',
  };
  const unknown = Object.keys(answer).find((key) => !fields.some((field) => field.key === key));
  const wrong = fields.find(({ key, type, required }) =>
    key in answer ? typeof answer[key] !== (types[type] ?? type) : required,
  );
  return unknown ?? wrong?.key;
}

function formRoute(server: ServiceState, incoming: Incoming, owner: string, id: string): Response {
  const { method, url, body } = incoming;
  const wait = server.forms.find(({ info }) => info.id === id && info.sessionID === owner);
  if (!wait || (owner === 'global' && wait.directory !== folderOf(incoming)))
    return error(404, 'FormNotFoundError');
  const { info, outcome = 'pending', answer, message } = wait;
  const status = outcome === 'dropped' ? 'cancelled' : outcome;
  if (method === 'GET') return data({ ...info, state: { status, answer, message } });
  if (wait.outcome) return error(409, 'FormAlreadySettledError');
  if (method === 'DELETE') {
    server.settle(wait, undefined, url.searchParams.get('message') ?? undefined);
    return empty(204);
  }
  const given = body?.answer as Record<string, unknown> | undefined;
  if (!given || !url.pathname.endsWith('/reply')) return error(400, 'InvalidRequestError');
  const fault = faultIn(given, info);
  if (fault) return error(400, 'FormInvalidAnswerError', `Invalid form field: ${fault}`);
  server.settle(wait, given);
  return empty(204);
}

function sessionRoute(
  server: ServiceState,
  { method, url, body }: Incoming,
  session: Session,
  [part = '', id, ...rest]: string[],
): Response {
  switch ([method, part, ...(id ? ['*'] : []), ...rest].join(' ').trim()) {
    case 'GET':
      return data(session.info);
    case 'GET message':
      return data(
        session.messages.toReversed().slice(0, Number(url.searchParams.get('limit') ?? 50)),
      );
    case 'GET message *': {
      const message = session.messages.find((each) => each.id === id);
      return message ? data(message) : error(404, 'MessageNotFoundError');
    }
    case 'GET inbox':
      return data(session.inbox);
    case 'POST interrupt':
      return Response.json({ interrupted: session.interrupt() });
    case 'POST prompt': {
      const { text, id = server.nextId('msg') } = body ?? {};
      if (typeof text !== 'string' || !String(id).startsWith('msg_'))
        return error(400, 'InvalidRequestError');
      session.prompt(text, String(id));
      return data({ id, delivery: 'steer' });
    }
    case 'POST permission * reply': {
      if (!DECISIONS.includes(body?.decision)) return error(400, 'InvalidRequestError');
      const wait = server.permissions.find(
        (each) => each.info.id === id && each.session === session,
      );
      if (!wait || wait.outcome) return error(404, 'PermissionNotFoundError');
      server.reply(wait, String(body?.decision), body?.message as string | undefined);
      return empty(204);
    }
    default:
      return empty(404);
  }
}

function serverRoute(server: ServiceState, incoming: Incoming): Response | undefined {
  const { method, url } = incoming;
  const waitingIn = (waits: Wait[]): Response => {
    const directory = folderOf(incoming);
    server.loaded.add(directory);
    return data(
      waits.filter((wait) => !wait.outcome && wait.directory === directory).map(({ info }) => info),
    );
  };
  switch (`${method} ${url.pathname}`) {
    case 'GET /api/info':
      return Response.json({ version: '2.2.5', pid: 1, hostname: 'dev', urls: [url.origin] });
    case 'GET /api/event':
      return server.openStream();
    case 'POST /api/pair':
      return Response.json({ code: server.auth.newCode(), expires_in: 300 });
    case 'GET /api/debug/location':
      return Response.json([...server.loaded].map((directory) => ({ directory })));
    case 'GET /api/permission/request':
      return waitingIn(server.permissions);
    case 'GET /api/form':
      return waitingIn(server.forms);
    case 'GET /api/vcs':
      return data({ branch: { current: 'trunk' } });
    case 'GET /api/session/active': {
      const running = server.sessions.filter(({ isRunning }) => isRunning);
      return data(Object.fromEntries(running.map(({ id }) => [id, { type: 'running' }])));
    }
    case 'GET /api/session': {
      const hidesArchived = url.searchParams.get('archived') === 'false';
      const sessions = server.sessions
        .filter(({ time }) => !(hidesArchived && time.archived))
        .sort((a, b) => Number(b.time.updated) - Number(a.time.updated));
      return data(
        sessions.slice(0, Number(url.searchParams.get('limit') ?? 50)).map(({ info }) => info),
      );
    }
    default:
      return undefined;
  }
}

export function route(server: ServiceState, incoming: Incoming): Response {
  const [, root, area, id = '', ...rest] = incoming.url.pathname.split('/').map(decodeURIComponent);
  if (root === 'auth' && area === 'connect') {
    const token = server.auth.redeem(id);
    return token
      ? Response.json({ token })
      : error(401, 'UnauthorizedError', 'Pairing link expired or already used');
  }
  if (root !== 'api')
    return new Response('<!doctype html>', { headers: { 'content-type': 'text/html' } });
  if (!server.auth.accepts(incoming.headers.get('authorization')))
    return error(401, 'UnauthorizedError', 'Authentication required');
  const reply = serverRoute(server, incoming);
  if (reply || area !== 'session') return reply ?? empty(404);
  const session = server.sessions.find((each) => each.id === id);
  if (rest[0] === 'form' && rest[1] && (session || id === 'global'))
    return formRoute(server, incoming, id, rest[1]);
  return session
    ? sessionRoute(server, incoming, session, rest)
    : error(404, 'SessionNotFoundError');
}
