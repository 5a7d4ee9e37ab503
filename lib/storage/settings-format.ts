import * as v from 'valibot';
import type { Settings } from '@/lib/model/settings';

const VERSION = 1;

const flag = v.optional(v.boolean(), false);
const amount = v.pipe(v.number(), v.finite(), v.minValue(0));
const positive = v.pipe(amount, v.gtValue(0));

// Objects are loose, so that a key which we do not know survives a save.
const connectionSchema = v.looseObject({
  id: v.pipe(v.string(), v.nonEmpty()),
  kind: v.string(),
  name: v.string(),
  url: v.string(),
  paused: flag,
  muted: flag,
  alertDelaySeconds: v.optional(amount, 0),
  options: v.optional(v.record(v.string(), v.union([v.string(), v.boolean()])), {}),
});

const settingsSchema = v.looseObject({
  version: v.literal(VERSION),
  connections: v.optional(
    v.pipe(
      v.array(connectionSchema),
      v.check((all) => new Set(all.map(({ id }) => id)).size === all.length, 'two share one id'),
    ),
    [],
  ),
  alerts: v.optional(
    v.looseObject({
      onFinish: flag,
      onFailure: flag,
      silenceMinutes: v.optional(amount, 0),
      reminderMinutes: v.optional(amount, 0),
      hideDetails: flag,
      sound: v.optional(v.boolean()),
      pausedUntil: v.optional(amount, 0),
      mutedSessions: v.optional(v.array(v.string()), []),
    }),
    {},
  ),
  log: v.optional(
    v.looseObject({
      enabled: v.optional(v.boolean(), true),
      maxDays: v.optional(positive, 7),
      maxMegabytes: v.optional(positive, 256),
    }),
    {},
  ),
});

/** In stored settings, an alert that is left out stays off. */
const NEW_INSTALL: Settings = v.parse(settingsSchema, {
  version: VERSION,
  alerts: { onFinish: true, onFailure: true },
});

/** With a `problem`, `settings` are those of a new install, and what is stored must be left alone. */
export interface ReadSettings {
  settings: Settings;
  problem?: string;
}

/** Reads stored or imported settings, filling in every default. */
export function parseSettings(stored: unknown): ReadSettings {
  if (stored === undefined) return { settings: NEW_INSTALL };
  const result = v.safeParse(settingsSchema, stored);
  if (result.success) return { settings: result.output };
  const [issue] = result.issues;
  const problem = v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), stored)
    ? `The settings are in format ${stored.version}, from a newer Session Companion. Update the extension to use them.`
    : `The settings are damaged at “${v.getDotPath(issue) ?? 'settings'}”: ${issue.message}.`;
  return { settings: NEW_INSTALL, problem };
}
