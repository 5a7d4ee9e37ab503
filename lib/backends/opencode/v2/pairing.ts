import type { DriverContext, Read, Update } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import type { Pairing } from '@/lib/model/connection';
import { asString } from '@/lib/model/json';
import { exchange, type Fetch, getJson } from '@/lib/stream/http';
import { httpError, ServerError } from '@/lib/stream/server-error';
import { claim } from '../fields';
import { hasStatus, notOpenCode } from '../http';
import { type Api, explainStopped } from './api';
import type { Sdk } from './published';
import { expiryOf, PAIRING_PATH } from './token';

const DAY_MS = 86_400_000;
/** A token lasts 30 days. Renewing it early lets the browser stay closed for most of them. */
const RENEW_WITHIN_MS = 28 * DAY_MS;

/** Any GET spends a link, so this makes exactly one. */
async function redeem(link: string, fetch: Fetch): Promise<string> {
  const json = await getJson({ fetch, credentials: 'omit' }, link).catch((error) => {
    if (!hasStatus(error, 401)) throw explainStopped(error, link);
    const message =
      'This link was used already, is more than five minutes old, or was not copied whole. Run “opencode pair” for a new one, and paste it here without opening it.';
    throw new ServerError('wrong-secret', message, 401);
  });
  const token = asString(claim<Sdk.PairingSession>(json).token);
  if (!token) throw notOpenCode();
  return token;
}

export async function pair(link: URL, fetch: Fetch): Promise<Pairing> {
  const url = link.origin + link.pathname.replace(PAIRING_PATH, '');
  const secret = await redeem(link.origin + link.pathname.replace(/\/$/, ''), fetch);
  return { name: 'OpenCode', url, secret };
}

/** Asks for the renewal of a token that is ageing, once a day. */
export function renewalReads({ secret }: DriverContext): Read[] {
  const expiry = expiryOf(secret);
  if (!expiry || expiry - Date.now() > RENEW_WITHIN_MS) return [];
  return [{ kind: 'renewal', id: 'token', revision: String(Math.floor(Date.now() / DAY_MS)) }];
}

/** Trades the token for a new one, by pairing with itself. */
export async function renew(api: Api, context: DriverContext): Promise<Update> {
  // Not `context.post`, which would write the code to the event log.
  const reply = await exchange(api.client, api.url('/api/pair'), '{}');
  const code = asString(claim<Sdk.PairingCode>(reply.json).code);
  if (!code) throw httpError(reply);
  const token = await redeem(api.url(`/auth/connect/${encodeSegment(code)}`), context.fetch);
  // Where the two clocks differ by days, every token looks old, and saving restarts the driver.
  const [before = 0, after = 0] = [context.secret, token].map(expiryOf);
  if (after > before + DAY_MS) await context.saveSecret(token);
  return {};
}
