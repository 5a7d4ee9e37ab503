import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codexBinary } from '@/e2e/servers/codex/real';
import { Home } from '@/e2e/servers/relay/home';

// Codex publishes these types in no package, and only the program itself writes them.
test('the relay’s schemas compile against the types that Codex generates', async () => {
  const [home, types] = [new Home(), resolve('.output/codex-types')];
  onTestFinished(() => rmSync(home.root, { recursive: true }));
  rmSync(types, { recursive: true, force: true });
  const args = ['app-server', 'generate-ts', '--experimental', '--out', types];
  expect(await home.run(codexBinary(), ...args)).toMatchObject({ code: 0 });
  const tsc = spawnSync('npx tsc --noEmit -p lib/relay/codex/testing', {
    shell: true,
    encoding: 'utf8',
  });
  expect(tsc).toMatchObject({ stdout: '', status: 0 });
});
