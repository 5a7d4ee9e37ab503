import { onTestFinished, vi } from 'vitest';
import { Rig } from './rig';
import { ScriptedBackend } from './scripted-backend';

export const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

export async function scriptedRig({ alerts = {}, connection = {} } = {}) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const server = new ScriptedBackend();
  const rig = await new Rig({
    backend: server,
    alerts,
    connection: { url: 'http://127.0.0.1:1', ...connection },
  }).boot();
  await pass(50);
  return { rig, server };
}
