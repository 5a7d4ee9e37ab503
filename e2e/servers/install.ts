import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const CACHE = join(import.meta.dirname, '../../.cache');

/**
 * Installs a real agent program into `.cache/` on first use, without its install scripts: each weighs
 * hundreds of megabytes. Returns the `node_modules` folder that holds it.
 */
export function installProgram(name: string, version: string): string {
  const folder = join(CACHE, `${name.replace('@', '').replace('/', '-')}-${version}`);
  const modules = join(folder, 'node_modules');
  if (existsSync(modules)) return modules;

  console.log(`Installing ${name} ${version} into ${folder}`);
  mkdirSync(CACHE, { recursive: true });
  // Staged, so that an interrupted install is never taken for a whole one.
  const staging = mkdtempSync(`${folder}-`);
  try {
    const flags = ['--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, `${name}@${version}`], {
      cwd: staging,
      stdio: 'inherit',
      shell: process.platform === 'win32',
    });
    if (!existsSync(modules)) renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return modules;
}
