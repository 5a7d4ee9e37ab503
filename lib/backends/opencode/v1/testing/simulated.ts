import { onTestFinished } from 'vitest';
import { OpenCodeStandIn } from '@/e2e/servers/opencode/stand-in';
import { pass, Rig, type RigOptions } from '@/lib/inbox/testing/rig';
import { fetchFrom, laggy } from '../../../testing/network';
import { v1 } from '..';

/** All that a rig needs to reach a simulator without a network. */
export function accessTo(server: OpenCodeStandIn) {
  const connection = { url: 'http://127.0.0.1:4096' };
  return { backend: v1, connection, secret: server.password, fetch: fetchFrom(server) };
}

/** A worker that has connected. Needs the fake clock. */
export async function watching(server = new OpenCodeStandIn(), more: Partial<RigOptions> = {}) {
  const options = { ...accessTo(server), ...more };
  const rig = await new Rig({ ...options, fetch: laggy(options.fetch) }).boot();
  onTestFinished(() => rig.kill());
  await pass(1_000);
  return rig;
}
