import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { plugin } from './plugin';

function profileWith(text?: string) {
  const profile = fs.mkdtempSync(join(tmpdir(), 'copilot-'));
  onTestFinished(() => fs.rmSync(profile, { recursive: true }));
  const path = join(profile, 'settings.json');
  if (text !== undefined) fs.writeFileSync(path, text);
  const read = () => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined);
  return { profile, path, read };
}

test.each([
  undefined,
  '',
  '{"theme":"dark"}',
  '\uFEFF{\r\n\t// Mine\r\n\t"experimental": false,\r\n}\r\n',
  '{ "experimental": true }',
])('the settings %j come back byte for byte', (text) => {
  const { profile, read } = profileWith(text);
  expect(plugin.uninstall(profile)).toEqual([]);
  plugin.install(profile);
  plugin.install(profile);
  expect(plugin.isInstalled(profile)).toBe(true);
  plugin.uninstall(profile);
  expect(read()).toBe(text);
  expect(plugin.isInstalled(profile)).toBe(false);
});

test('what the user changed meanwhile stays', () => {
  const { profile, path, read } = profileWith('{\n  // Mine\n  "theme": "dark"\n}\n');
  plugin.install(profile);
  fs.writeFileSync(path, read()?.replace('dark', 'light') ?? '');
  plugin.uninstall(profile);
  expect(read()).toBe('{\n  // Mine\n  "theme": "light"\n}\n');
});

test('settings that are a link stay a link', () => {
  const [{ profile, path }, dotfiles] = [profileWith(), profileWith('{}')];
  fs.symlinkSync(dotfiles.path, path);
  plugin.install(profile);
  expect(dotfiles.read()).toContain('"experimental": true');
});

test('damaged settings are named, and nothing is changed', () => {
  const { profile, path } = profileWith('{"theme":');
  expect(() => plugin.install(profile)).toThrow(path);
  expect(fs.readdirSync(profile)).toEqual(['settings.json']);
});
