import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import * as v from 'valibot';
import { asRecord } from '@/lib/model/json';
import type { Answer } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import {
  type AboutRelay,
  COMMAND_IDS,
  MAX_TEXT_LENGTH,
  PAIRING_PATH,
  type PairReply,
  type RelayState,
} from '@/lib/protocol/relay';
import type { Hub } from '../core/hub';
import type { Pairings } from '../state/pairings';
import { dialledPort, webPageFault } from './request-guard';

const MAX_BODY_BYTES = 2 ** 20;
export const NOT_PAIRED = 'This browser is not paired with the relay.';

const short = v.pipe(v.string(), v.maxLength(200));
const text = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH));
// The name is printed in a terminal, where other characters could be commands.
const browserName = v.pipe(short, v.regex(/^[\w .()-]+$/));
const PairSchema = v.object({
  code: short,
  name: browserName,
  previous: v.optional(v.array(short)),
});
const ProofSchema = v.object({ browserId: short, nonce: short });
const CommandSchema = v.object({
  sessionId: v.string(),
  commandId: v.picklist(COMMAND_IDS),
  attemptId: short,
  text: v.optional(text),
});
const position = v.pipe(v.string(), v.regex(/^\d{1,15}$/), v.transform(Number));
const HistorySchema = v.object({
  session: v.string(),
  after: v.optional(position, '0'),
  before: v.optional(position),
});
const FieldValuesSchema = v.array(v.union([text, v.number(), v.boolean(), v.array(text)]));
const AnswerSchema = v.object({
  choiceId: short,
  fingerprint: v.optional(short),
  note: v.optional(text),
  replies: v.optional(v.array(v.object({ picked: v.array(v.string()), ownWords: text }))),
  // Not `v.record`, which drops keys such as `constructor`.
  values: v.optional(
    v.custom<Answer['values']>((values) =>
      v.is(FieldValuesSchema, Object.values(asRecord(values))),
    ),
  ),
});

function refuse(status: 400 | 401 | 403 | 404 | 413 | 415, message: string): never {
  throw new HTTPException(status, { res: Response.json({ message }) });
}

async function bodyOf<Schema extends v.GenericSchema>(
  { req }: Context,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  const body = v.safeParse(schema, parseJson(await req.text()));
  if (body.success) return body.output;
  return refuse(400, `The body's ${v.getDotPath(body.issues[0]) ?? 'JSON'} is not valid.`);
}

export interface RouteDeps {
  hub: Hub;
  pairings: Pick<Pairings, 'redeem' | 'authenticate' | 'prove' | 'list'>;
  about(): AboutRelay;
  port: number;
}

type Env = { Variables: { browserId: string } };

/** The HTTP routes that browsers use, as a function from request to response. */
export function createRoutes({ hub, pairings, about, port }: RouteDeps): Hono<Env> {
  const app = new Hono<Env>();

  app.use(({ req }, next) => {
    const fault = webPageFault(req.header());
    if (fault) refuse(403, fault);
    const isJson = /^application\/json\s*(;|$)/i.test(req.header('content-type') ?? '');
    if (req.method === 'POST' && !isJson) refuse(415, 'The relay takes only application/json.');
    return next();
  });
  app.use(
    bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => refuse(413, 'The body is over 1 MB.') }),
  );

  // These three come before a token can be sent, and tell nothing about any session.
  app.get(PAIRING_PATH, (c) =>
    c.text('Copy this link into “Pairing link” in the Settings of Session Companion.'),
  );
  app.post('/v1/pair', async (c) => {
    const { code, ...browser } = await bodyOf(c, PairSchema);
    const ports = { dialled: dialledPort(c.req.header('host')) ?? port, own: port };
    const paired =
      pairings.redeem(code, { ...browser, ports }) ??
      refuse(401, 'This link is wrong, used or expired.');
    hub.announce(`${browser.name} was paired`);
    return c.json({ ...paired, machine: about().machine } satisfies PairReply);
  });
  app.post('/v1/proof', async (c) => {
    const { browserId, nonce } = await bodyOf(c, ProofSchema);
    return c.json({ proof: pairings.prove(browserId, nonce, port) ?? refuse(401, NOT_PAIRED) });
  });

  app.use((c, next) => {
    const token = /^Bearer (.+)$/.exec(c.req.header('authorization') ?? '')?.[1] ?? '';
    c.set('browserId', pairings.authenticate(token) ?? refuse(401, NOT_PAIRED));
    return next();
  });

  app.get('/v1/state', async () => {
    await hub.whenReady();
    const state: RelayState = {
      startedAt: hub.startedAt,
      sessions: hub.sessions(),
      closed: hub.closedSessions(),
      requests: hub.requests.list(),
      browsers: pairings.list(),
      problems: hub.problems(),
      about: about(),
    };
    return Response.json(state);
  });
  app.get('/v1/requests/:id', async (c) => {
    await hub.whenReady();
    return c.json(hub.requests.state(c.req.param('id')));
  });
  app.post('/v1/requests/:id/answer', async (c) => {
    const answer = await bodyOf(c, AnswerSchema);
    await hub.whenReady();
    return c.json(await hub.requests.answer(c.req.param('id'), answer, c.get('browserId')));
  });
  app.post('/v1/commands', async (c) => {
    const { sessionId, ...call } = await bodyOf(c, CommandSchema);
    return c.json(await hub.command(sessionId, call));
  });
  app.post('/v1/presence', async (c) => {
    const { isLooking } = await bodyOf(c, v.object({ isLooking: v.boolean() }));
    hub.setLooking(c.get('browserId'), isLooking);
    return c.json({});
  });
  app.get('/v1/work', async (c) => {
    const { session = '', turn = '' } = c.req.query();
    const work = await hub.work(session, turn);
    return Response.json(work ?? refuse(404, 'The agent has no record of this turn any more.'));
  });
  app.get('/v1/history', async (c) => {
    const query = v.safeParse(HistorySchema, c.req.query());
    if (!query.success) return refuse(400, `The ${v.getDotPath(query.issues[0])} is not valid.`);
    const { session, ...range } = query.output;
    await hub.whenReady();
    const page = await hub.history(session, range);
    return Response.json(page ?? refuse(404, 'The relay has no record of this session.'));
  });
  app.all('*', () => refuse(404, 'The relay has no such route.'));
  return app;
}
