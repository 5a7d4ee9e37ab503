import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { expect } from '@playwright/test';

export const DESKTOP_PROGRAMS = ['Xvfb', 'dbus-daemon', 'dunst', 'dunstctl', 'xdotool'];

export interface Desktop {
  env: Record<string, string>;
  shown(): number;
  /** Presses a button of the notification on show. */
  press(label: string): void;
  key(keys: string): void;
  close(): void;
}

/** A private X display with its own session bus and notification daemon. */
export async function startDesktop(): Promise<Desktop> {
  const folder = mkdtempSync(join(tmpdir(), 'desktop-'));
  const env = { PATH: process.env.PATH ?? '', HOME: folder } as Record<string, string>;
  const children: ChildProcess[] = [];
  function start(program: string, ...args: string[]): Readable {
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    children.push(child);
    return child.stdout;
  }
  const firstLine = async (output: Readable): Promise<string> =>
    String(await once(output, 'data')).trim();
  const run = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' });

  env.DISPLAY = `:${await firstLine(start('Xvfb', '-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'))}`;
  // A bus that starts no service by itself, so that the only daemon on it is the one below.
  writeFileSync(
    join(folder, 'bus.conf'),
    `<busconfig><type>session</type><listen>unix:dir=${folder}</listen><policy context="default">
     <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`,
  );
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
    start('dbus-daemon', `--config-file=${join(folder, 'bus.conf')}`, '--print-address'),
  );
  // dunst offers a notification's buttons to a menu program, and presses the one that it prints.
  writeFileSync(
    join(folder, 'dunstrc'),
    `[global]\ndmenu = grep -m1 -F -f ${join(folder, 'label')}\n`,
  );
  start('dunst', '-config', join(folder, 'dunstrc'));
  const shown = (): number => Number(run('dunstctl', 'count', 'displayed'));
  await expect(shown).toPass({ timeout: 15_000 });

  return {
    env,
    shown,
    press(label): void {
      writeFileSync(join(folder, 'label'), `#${label} (`);
      run('dunstctl', 'context');
    },
    key: (keys) => void run('xdotool', 'key', keys),
    close(): void {
      for (const child of children.reverse()) child.kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
