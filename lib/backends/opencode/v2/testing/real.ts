import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { script, type ToolCall } from '@/e2e/servers/opencode/scripted-model';
import { startMcpServer } from '@/e2e/servers/opencode-2/mcp-server';
import { type RealOpenCode2, startOpenCode2 } from '@/e2e/servers/opencode-2/real';
import { execute } from '@/e2e/servers/opencode-2/tools';
import { Rig } from '@/lib/inbox/testing/rig';
import { opencode } from '../..';

export const until = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 45_000, interval: 25 });

/** Runs the real service, with an MCP server named `shop`, for the tests of one file. */
export function useRealService(asks: string[]) {
  let service: RealOpenCode2;
  let closeMcp: () => Promise<void>;
  let projects = 0;

  beforeAll(async () => {
    const { url, close } = await startMcpServer();
    closeMcp = close;
    const mcp = { servers: { shop: { type: 'remote', url, oauth: false } } };
    service = await startOpenCode2({ asks, config: { mcp } });
  }, 300_000);
  afterAll(() => Promise.all([service.close(), closeMcp()]));

  /** A project of its own, and the extension connected to the service. */
  return async function setUp() {
    const project = service.addProject(`café ${++projects}`);
    const { url, password: secret } = service;
    const rig = new Rig({ backend: opencode, connection: { url }, secret, fetch });
    onTestFinished(async () => {
      rig.kill();
      for (const id of Object.keys(await service.call<object>('/api/session/active')))
        await service.call(`/api/session/${id}/interrupt`, {});
      const frames = rig.logged.filter(({ origin }) => origin === 'live');
      expect(frames.filter((frame) => opencode.decoder.decode(frame).flaw)).toEqual([]);
    });
    await rig.boot();
    await until(() => expect(rig.status).toEqual({ state: 'online' }));
    const start = (...calls: ToolCall[]) => service.start(project, 'Work', script(...calls));
    /** Waits for a turn's end, and returns the session's messages. */
    async function ended(id: string) {
      await until(async () => expect(await service.isRunning(id)).toBe(false));
      return service.transcript(id);
    }
    return {
      service,
      project,
      rig,
      start,
      ended,
      /** Waits for this many whole cards. */
      cards: (count = 1) =>
        until(() => {
          expect(rig.cards.filter(({ partial }) => !partial)).toHaveLength(count);
          return rig.cards;
        }),
      /** The service calls an MCP server connected before sessions have its tools, so a session is asked. */
      untilMcpTool: () =>
        until(async () => {
          const id = await start(execute('return Object.keys(tools.shop).join()'));
          expect(await ended(id)).toContain('Heard: ask');
        }),
    };
  };
}
