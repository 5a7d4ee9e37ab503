import type { Connection } from './connection';

export type Sound = 'request' | 'finish' | 'failure';

export interface AlertSettings {
  onFinish: boolean;
  onFailure: boolean;
  /** 0 turns it off. */
  silenceMinutes: number;
  /** 0 turns it off. */
  reminderMinutes: number;
  hideDetails: boolean;
  /** Absent in settings from before 1.2.0, which stay silent. */
  sound?: boolean;
  /** Epoch milliseconds. */
  pausedUntil: number;
  /** Session keys. Muting a session mutes its sub-agents. */
  mutedSessions: string[];
}

export interface LogSettings {
  enabled: boolean;
  maxDays: number;
  maxMegabytes: number;
}

export interface Settings {
  version: 1;
  connections: Connection[];
  alerts: AlertSettings;
  log: LogSettings;
}

/** API keys and passwords, by connection id. */
export type Secrets = Record<string, string>;
