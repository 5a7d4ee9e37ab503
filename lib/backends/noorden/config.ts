import type { Access } from '@/lib/engine/driver';
import { ServerError } from '@/lib/stream/server-error';

export type Route = 'list' | 'history' | 'stream' | 'post';

/** A connection's options, read and checked. */
export interface Config {
  /** Absolute templates on the connection's own origin. `list` is empty if there is none. */
  routes: Record<Route, string>;
  headers: Record<string, string>;
  wrapsEvents: boolean;
  allowWord: string;
  denyWord: string;
  agents: string[];
  sessions: string[];
  alwaysTools: string[];
  neverTools: string[];
}

const HEADER_NAME = /^[\w-]+$/;
/** A browser drops these without a word. */
const RESERVED_HEADER = /^(origin|cookie|host|referer|sec-.*|proxy-.*)$/i;

function wrong(message: string): ServerError {
  return new ServerError('misconfigured', message);
}

export function splitNames(typed: string): string[] {
  return [...new Set(typed.split(/[\s,;"']+/).filter(Boolean))];
}

function readRoute(route: Route, typed: string, base: string): string {
  const path = typed.replace(/^(GET|POST)\s+/i, '').replace(/=$/, '={seq}');
  if (!path && route === 'list') return '';
  if (route !== 'list' && !path.includes('{id}')) {
    throw wrong(`The ${route} route needs {id} where the session's id goes.`);
  }
  const relative = `/${path.replace(/^\/+/, '')}`;
  // An address copied from API documentation often ends in the version that the routes begin with.
  const version = /\/v\d+$/.exec(base)?.[0] ?? '';
  const tail = relative.startsWith(`${version}/`) ? relative.slice(version.length) : relative;
  const template = /^[a-z][a-z\d+.-]*:\/\//i.test(path) ? path : base + tail;
  const { origin } = new URL(base);
  if (!template.startsWith(`${origin}/`)) {
    throw wrong(`The ${route} route must stay on ${origin}: the key is sent with it.`);
  }
  return template;
}

function readHeaders(name: string, prefix: string, secret: string): Record<string, string> {
  if (!HEADER_NAME.test(name) || RESERVED_HEADER.test(name)) {
    throw wrong(`“${name}” cannot be used as the header for the key.`);
  }
  const key = secret.trim();
  if (!key) throw wrong('Enter the API key.');
  const value = !prefix || key.startsWith(`${prefix} `) ? key : `${prefix} ${key}`;
  if (/[^ -~]/.test(value))
    throw wrong('The API key holds a character that no key has. Copy it again.');
  return { [name]: value };
}

/** Throws a `ServerError` that names the field at fault. */
export function readConfig({ connection, secret }: Access): Config {
  const text = (key: string): string => String(connection.options[key] ?? '').trim();
  const route = (name: Route): string => readRoute(name, text(`${name}Route`), connection.url);
  const config: Config = {
    routes: {
      list: route('list'),
      history: route('history'),
      stream: route('stream'),
      post: route('post'),
    },
    headers: readHeaders(text('keyHeader').replace(/:$/, ''), text('keyPrefix'), secret),
    wrapsEvents: connection.options.wrapsEvents !== false,
    allowWord: text('allowWord'),
    denyWord: text('denyWord'),
    agents: splitNames(text('agents')),
    sessions: splitNames(text('sessions')),
    alwaysTools: splitNames(text('alwaysTools')),
    neverTools: splitNames(text('neverTools')),
  };
  if (!config.routes.list && config.sessions.length === 0) {
    throw wrong('Without a session list route, enter the sessions to follow.');
  }
  if (!config.allowWord || !config.denyWord || config.allowWord === config.denyWord) {
    throw wrong('Enter two different words for the decisions that allow and deny.');
  }
  return config;
}
