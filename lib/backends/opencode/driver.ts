import type { Backend, Driver, DriverContext, Snapshot } from '@/lib/engine/driver';
import { asRecord } from '@/lib/model/json';
import { v1 } from './v1';
import { v2 } from './v2';
import { askVersion, guessVersion, type Version } from './version';

export const VERSIONS: Record<Version, Backend> = { 1: v1, 2: v2 };

/** Hands everything to the driver of the server's version, and asks again after each failure. */
export function connect(context: DriverContext): Driver {
  const saved = asRecord(context.checkpoint);
  let version = saved.version === 1 || saved.version === 2 ? saved.version : guessVersion(context);
  let driver = VERSIONS[version].connect({ ...context, checkpoint: saved.driver });
  let isConfirmed = false;

  async function snapshot(): Promise<Snapshot> {
    const found = isConfirmed ? version : await askVersion(context, context.signal);
    isConfirmed = false;
    if (found && found !== version) {
      version = found;
      driver = VERSIONS[version].connect({ ...context, checkpoint: undefined });
    }
    const result = await driver.snapshot();
    isConfirmed = !result.blindSpot;
    return result;
  }

  return {
    snapshot,
    checkRequest: (request, sent) => driver.checkRequest(request, sent),
    read: async (read) => driver.read?.(read) ?? {},
    streams: () => driver.streams?.() ?? [],
    onEvent: (event, source) => driver.onEvent?.(event, source),
    present: (request) => driver.present?.(request) ?? request,
    respond: (request, answer) => driver.respond(request, answer),
    commands: (session) => driver.commands(session),
    command: (sessionId, call) => driver.command(sessionId, call),
    findMessage: async (...query) => driver.findMessage?.(...query),
    history: async (sessionId, afterSeq) => driver.history?.(sessionId, afterSeq) ?? {},
    get work() {
      return driver.work;
    },
    checkpoint: () => ({ version, driver: driver.checkpoint?.() }),
  };
}
