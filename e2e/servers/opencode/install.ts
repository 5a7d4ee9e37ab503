import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const VERSION = '1.19.5';
const CACHE = join(import.meta.dirname, '../../../.cache');

/** The path of the real OpenCode, which is installed on first use: it weighs 200 MB. */
export function opencodeBinary(): string {
  const windows = process.platform === 'win32';
  // `opencode-ai` is a wrapper that installs these, several at a time.
  const name = `opencode-${windows ? 'windows' : process.platform}-${process.arch}`;
  const folder = join(CACHE, `opencode-${VERSION}`);
  const binary = join(folder, 'node_modules', name, 'bin', windows ? 'opencode.exe' : 'opencode');
  if (existsSync(binary)) return binary;

  console.log(`Installing ${name} ${VERSION} into ${folder}`);
  mkdirSync(CACHE, { recursive: true });
  // Staged, so that an interrupted install is never taken for a whole one.
  const staging = mkdtempSync(`${folder}-`);
  try {
    const flags = ['--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, `${name}@${VERSION}`], {
      cwd: staging,
      stdio: 'inherit',
      shell: windows,
    });
    if (!existsSync(binary)) renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return binary;
}
