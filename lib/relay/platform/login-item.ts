// Starting the relay at login, by each system's own means.
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { writePrivateFile } from '../state/files';
import { runProgram } from './programs';

export interface LoginItem {
  /** The file or the registry value. */
  place: string;
  exists(): boolean;
  /** Takes effect at the next login. `launcher` is the path of our command. */
  add(launcher: string): void;
  remove(): void;
}

/** A login service lacks the shell's PATH. npx puts its own passing folders first. */
function lastingPath(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.filter((folder) => !folder.includes('node_modules')).join(delimiter);
}

function systemdUnit(): LoginItem {
  const name = 'session-companion.service';
  const units = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user');
  const place = join(units, name);
  const quote = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');
  // What `systemctl disable` does, without needing the user's systemd to run.
  const remove = (): void => {
    rmSync(join(units, 'default.target.wants', name), { force: true });
    rmSync(place, { force: true });
  };
  return {
    place,
    exists: () => existsSync(place),
    add(launcher): void {
      const lines = [
        ...['[Unit]', 'Description=Session Companion relay', '', '[Service]'],
        `ExecStart=/bin/sh ${quote(launcher).replaceAll('$', () => '$$')} serve`,
        `Environment=${quote(`PATH=${lastingPath()}`)}`,
        ...['', '[Install]', 'WantedBy=default.target', ''],
      ];
      const isNew = !existsSync(place);
      writePrivateFile(place, lines.join('\n'));
      try {
        runProgram('systemctl', ['--user', 'enable', name]);
      } catch (error) {
        if (isNew) remove();
        throw error;
      }
    },
    remove,
  };
}

/** launchd loads every file of this folder at login. */
function launchAgent(): LoginItem {
  const label = 'local.session-companion.relay';
  const place = join(homedir(), 'Library/LaunchAgents', `${label}.plist`);
  const string = (text: string): string =>
    `<string>${text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
  return {
    place,
    exists: () => existsSync(place),
    add(launcher): void {
      const lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<plist version="1.0"><dict>',
        `  <key>Label</key>${string(label)}`,
        `  <key>ProgramArguments</key><array>${string(launcher)}${string('serve')}</array>`,
        `  <key>EnvironmentVariables</key><dict><key>PATH</key>${string(lastingPath())}</dict>`,
        '  <key>RunAtLoad</key><true/>',
        '</dict></plist>',
      ];
      writePrivateFile(place, `${lines.join('\n')}\n`);
    },
    remove: () => rmSync(place, { force: true }),
  };
}

/** Windows shows a console for it, so it runs `start`, which detaches the relay and ends. */
function runValue(): LoginItem {
  const key = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Run`;
  const name = 'SessionCompanion';
  const reg = (verb: string, ...rest: string[]): string =>
    runProgram('reg', [verb, key, '/v', name, ...rest]);
  return {
    place: `${key}\\${name}`,
    exists(): boolean {
      try {
        return Boolean(reg('query'));
      } catch {
        return false;
      }
    },
    add: (launcher) => void reg('add', '/d', `"${launcher}" start`, '/f'),
    remove: () => void reg('delete', '/f'),
  };
}

export function loginItem(platform = process.platform): LoginItem {
  if (platform === 'win32') return runValue();
  return platform === 'darwin' ? launchAgent() : systemdUnit();
}
