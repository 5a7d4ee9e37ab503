// Installs the pinned real agents into `.cache/`, without their install scripts.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { folderOf, PROGRAMS, type ProgramId } from './programs';

function install(id: ProgramId): void {
  const { name, version } = PROGRAMS[id];
  const folder = folderOf(id);
  if (existsSync(folder)) return;

  console.log(`Installing ${name} ${version}`);
  mkdirSync(dirname(folder), { recursive: true });
  // Staged, so that an interrupted install is never taken for a whole one.
  const staging = mkdtempSync(`${folder}-`);
  try {
    const flags = ['--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund'];
    // The SDK would bring a second copy of Claude Code, and only its types are wanted.
    if (id === 'claude-code-types') flags.push('--omit=optional', '--legacy-peer-deps');
    execFileSync('npm', ['install', ...flags, `${name}@${version}`], {
      cwd: staging,
      stdio: 'inherit',
      shell: process.platform === 'win32',
    });
    renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

for (const id of Object.keys(PROGRAMS) as ProgramId[]) install(id);
