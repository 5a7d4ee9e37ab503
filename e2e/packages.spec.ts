import { mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import spawn from 'cross-spawn';
import { Extension } from './support/extension';
import { button, expect, needs, test } from './support/fixtures';
import type { Talos } from './support/servers';

const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
const zip = (kind: string) => resolve(`.output/${name}-${version}-${kind}.zip`);

function run(cwd: string, program: string, ...args: string[]): void {
  const { status, stderr } = spawn.sync(program, args, { cwd, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
}

let outside: string;
test.beforeEach(() => {
  outside = mkdtempSync(join(tmpdir(), 'package-'));
});
test.afterEach(() => rmSync(outside, { recursive: true, force: true }));

async function doMainJob(extension: Extension, talos: Talos): Promise<void> {
  await extension.open(talos.signInLink());
  const wait = talos.start('Packaged').approval('make');
  await extension.expectBadge('1');
  await button(await extension.openPopup(), 'Allow once').click();
  expect(await wait.outcome).toMatchObject({ approvato: true });
  await extension.close();
}

async function install(folder: string, talos: Talos, profile?: string): Promise<Extension> {
  const extension = await Extension.launch({ folder, profile });
  await extension.configure([talos.connection]);
  return extension;
}

test('the Chrome zip is small, asks for little, works unpacked, and keeps settings on update', async ({
  talosServer: talos,
}) => {
  needs('unzip');
  expect(statSync(zip('chrome')).size).toBeLessThanOrEqual(1_000_000);
  run(outside, 'unzip', zip('chrome'), '-d', 'unpacked');
  const [folder, profile] = [join(outside, 'unpacked'), join(outside, 'profile')];
  const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  expect(manifest.permissions.toSorted()).toEqual([
    'alarms',
    'idle',
    'notifications',
    'offscreen',
    'scripting',
    'sidePanel',
    'storage',
    'unlimitedStorage',
  ]);
  expect(manifest.host_permissions).toEqual(['http://127.0.0.1/*', 'http://localhost/*']);
  expect(manifest.content_security_policy.extension_pages).toMatch(
    /^default-src 'none'; script-src 'self';/,
  );
  await (await install(folder, talos, profile)).close();

  writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ ...manifest, version: '99.0.0' }));
  await doMainJob(await Extension.launch({ folder, profile }), talos);
});

test('the source zip rebuilds the Firefox zip byte for byte', () => {
  needs('unzip');
  run(outside, 'unzip', '-q', zip('sources'));
  expect(readFileSync(join(outside, 'package-lock.json'))).toEqual(
    readFileSync('package-lock.json'),
  );
  // Stands in for `npm ci`, which `.ci/package` runs for real.
  symlinkSync(resolve('node_modules'), join(outside, 'node_modules'), 'junction');
  run(outside, 'npx', 'wxt', 'zip', '-b', 'firefox');
  const rebuilt = readFileSync(join(outside, relative('.', zip('firefox'))));
  expect(rebuilt.equals(readFileSync(zip('firefox')))).toBe(true);
});
