import * as v from 'valibot';
import { deliveryOf } from '@/lib/engine/delivery';
import type { DriverContext } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import { asRecord, asString } from '@/lib/model/json';
import type { Client } from '@/lib/stream/http';
import { problemOf } from '@/lib/stream/server-error';
import type { RelayApi } from './api';

const DeliverySchema = v.variant('result', [
  v.object({ result: v.picklist(['accepted', 'already-settled']) }),
  v.object({ result: v.picklist(['refused', 'unknown']), message: v.string() }),
]);

/** Sends an answer or a command. The relay's reply says what the agent made of it. */
export async function deliver(
  context: DriverContext,
  api: RelayApi,
  { sessionId, path, body }: { sessionId: string; path: string; body: object },
): Promise<Delivery> {
  let via: Client;
  try {
    via = await api.authorize();
  } catch (error) {
    return { result: 'not-sent', message: problemOf(error).message };
  }
  const reply = await context.post({ sessionId, url: api.url(path).href, body, via });
  if (reply.result !== 'replied') return reply;
  if (reply.status !== 200) return deliveryOf(reply, asString(asRecord(reply.json).message));
  return v.is(DeliverySchema, reply.json)
    ? reply.json
    : { result: 'unknown', message: "The relay's reply could not be read." };
}
