import type { Connection } from './connection';

export interface AlertSettings {
  onFinish: boolean;
  onFailure: boolean;
  /** 0 turns it off. */
  silenceMinutes: number;
  /** 0 turns it off. */
  reminderMinutes: number;
  hideDetails: boolean;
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
