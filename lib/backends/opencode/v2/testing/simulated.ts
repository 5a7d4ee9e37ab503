import { onTestFinished } from 'vitest';
import { OpenCode2Simulator } from '@/e2e/servers/opencode-2/simulator';
import { fetchFrom, laggy } from '@/lib/backends/testing/network';
import { pass, Rig, type RigOptions, useFakeClock } from '@/lib/inbox/testing/rig';
import { opencode } from '../..';

export const ADDRESS = 'http://127.0.0.1:49374';

/** A simulated service on a fake clock, and the function that connects the extension to it. */
export function simulated() {
  useFakeClock();
  const server = new OpenCode2Simulator();
  async function connect(options: Partial<RigOptions> = {}) {
    const rig = new Rig({
      backend: opencode,
      connection: { url: ADDRESS },
      secret: server.auth.password,
      fetch: laggy(fetchFrom(server)),
      ...options,
    });
    onTestFinished(() => rig.kill());
    await rig.boot();
    await pass(2_000);
    return rig;
  }
  return { server, connect };
}
