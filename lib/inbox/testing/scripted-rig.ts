import { pass, Rig, useFakeClock } from './rig';
import { ScriptedBackend } from './scripted-backend';

export { pass };
export const ADDRESS = 'http://127.0.0.1:1';

export async function scriptedRig({ alerts = {}, connection = {} } = {}) {
  useFakeClock();
  const server = new ScriptedBackend();
  const rig = await new Rig({
    backend: server,
    alerts,
    connection: { url: ADDRESS, ...connection },
  }).boot();
  await pass(50);
  return { rig, server };
}
