import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modulesOf, PROGRAMS } from '@/e2e/servers/programs';

// The SDK is no development dependency, because `npm ci` would then download Claude Code with it.
test('the relay’s schemas compile against the types of Claude Code’s SDK', () => {
  const sdk = join(modulesOf('claude-code-types'), PROGRAMS['claude-code-types'].name);
  for (const file of ['sdk.d.ts', 'sdk-tools.d.ts'])
    cpSync(join(sdk, file), join('.output/claude-code-types', file));
  const tsc = spawnSync('npx tsc --noEmit -p lib/relay/claude-code/testing', {
    shell: true,
    encoding: 'utf8',
  });
  expect(tsc).toMatchObject({ stdout: '', status: 0 });
});
