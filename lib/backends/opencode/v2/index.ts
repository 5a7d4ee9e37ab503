import type { Access, Backend } from '@/lib/engine/driver';
import { manifest } from '../manifest';
import { Api } from './api';
import { decoder } from './decoder';
import { connect } from './driver';
import type { Envelope } from './events/envelope';

async function test(access: Access): Promise<void> {
  await new Api(access).record('/api/session/active');
}

export const v2: Backend<Envelope> = { manifest, decoder, test, connect };
