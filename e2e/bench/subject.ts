import { EventEmitter, once } from 'node:events';
import { rmSync } from 'node:fs';
import { expect } from '@playwright/test';
import { serve } from '../servers/serve';
import type { TalosSession } from '../servers/talos/session';
import { startTalos, type Talos } from '../support/servers';
import { type Attached, UndebuggedBrowser } from '../support/undebugged';
import { bareBuild, instrument, productBuild } from './builds';

export const clock = (): number => performance.timeOrigin + performance.now();

/** One build in a browser of its own, with no debugger on its worker, signed in to a TALOS simulator. */
export interface Subject {
  talos: Talos;
  browser: UndebuggedBrowser;
  probe: Attached;
  /** All that the build has reported, such as `badge 1`. */
  reports: string[];
  /** Resolves to the browser's time of the next such report. */
  next(report: string): Promise<number>;
  connect(): Promise<void>;
  /** Starts a session, and waits until it is streamed. */
  stream(title: string): Promise<TalosSession>;
}

export async function withSubject<Result>(
  kind: 'product' | 'bare',
  work: (subject: Subject) => Promise<Result>,
): Promise<Result> {
  const heard = new EventEmitter();
  const reports: string[] = [];
  const listener = await serve({
    async handle(request) {
      const { what, at } = await request.json();
      reports.push(what);
      heard.emit(what, at);
      return new Response(null, { status: 204 });
    },
  });
  const folder = kind === 'product' ? productBuild() : await bareBuild();
  instrument(folder, listener.url);
  const talos = await startTalos();
  const browser = await UndebuggedBrowser.launch(folder, kind === 'product');
  await browser.open(talos.signInLink());
  const probe = await browser.openProbe();
  const store = (items: object): Promise<void> =>
    probe.run((values) => chrome.storage.local.set(values), items);
  const connect = (): Promise<void> =>
    store({ settings: { version: 1, connections: [talos.connection] } });

  async function stream(title: string): Promise<TalosSession> {
    const session = talos.start(title);
    await (kind === 'product'
      ? connect()
      : store({ stream: `${talos.url}/api/v1/sessions/${session.id}/events` }));
    await expect.poll(() => session.journal.outlets, { timeout: 30_000 }).toHaveLength(1);
    return session;
  }

  const next = async (report: string): Promise<number> =>
    (await once(heard, report, { signal: AbortSignal.timeout(60_000) }))[0];
  try {
    return await work({ talos, browser, probe, reports, next, connect, stream });
  } finally {
    await browser.close();
    await Promise.all([talos.close(), listener.close()]);
    rmSync(folder, { recursive: true });
  }
}
