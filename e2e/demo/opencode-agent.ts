import { setTimeout } from 'node:timers/promises';
import type { OpenCode2Simulator } from '../servers/opencode-2/simulator';

const EDITS = {
  'src/orders.ts': [
    'export function getOrder(id: string) {',
    'export function findOrder(id: string) {',
  ],
  'src/routes.ts': [
    'const order = await getOrder(params.id);',
    'const order = await findOrder(params.id);',
  ],
  'test/orders.test.ts': [
    "expect(getOrder('none')).toBeNull();",
    "expect(findOrder('none')).toBeNull();",
  ],
};

/** Asks for three edits in one step, and then answers whatever it is told. */
export async function startOpenCodeAgent(service: OpenCode2Simulator): Promise<void> {
  await setTimeout(3_500);
  const session = service.create('Rename getOrder', '/work/api');
  session.prompt('Rename getOrder to findOrder, since it can return null.');
  const waits = Object.entries(EDITS).map(([path, [oldString, newString]]) => {
    const patch = `--- ${path}\n+++ ${path}\n@@ -12,1 +12,1 @@\n-${oldString}\n+${newString}\n`;
    const metadata = { files: [{ file: path, patch, status: 'modified' }] };
    const request = { action: 'edit', resources: [path], save: ['*'], metadata };
    return session.ask('edit', { path, oldString, newString }, request);
  });
  while (waits.some(({ outcome }) => !outcome)) await setTimeout(200);
  const edited = waits.filter(({ outcome }) => outcome === 'allowed').length;
  for (let text = `I edited ${edited} of the 3 files.`; ; ) {
    await setTimeout(1_200);
    if (!session.isRunning) continue;
    session.finish(text);
    text = 'A real agent would act on that; this one is scripted.';
  }
}
