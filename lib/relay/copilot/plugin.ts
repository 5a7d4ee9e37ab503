import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import * as v from 'valibot';
import { asArray, asRecord } from '@/lib/model/json';
import type { Plugin } from '../agent';
import { readJson, writeJson, writePrivateFile } from '../state/files';
import { INSTALLED_PROGRAM } from '../state/paths';
import { EXTENSION_NAME } from './messages';

/** It loads the relay's own program, so that an update of the relay updates the extension too. */
const SOURCE = `// Lets you answer this session in the Session Companion browser extension.
import { createRequire } from 'node:module';
import { joinSession } from '@github/copilot-sdk/extension';

let serve = () => joinSession({});
try {
  serve = createRequire(import.meta.url)(${JSON.stringify(INSTALLED_PROGRAM)}).serveCopilot ?? serve;
} catch {
  // The relay was deleted. Copilot expects each extension to join all the same.
}
await serve(joinSession);
`;

/** The text of the settings before experimental mode was turned on, or null if there was none. */
const UndoSchema = v.object({ version: v.literal(1), settings: v.nullable(v.string()) });
const GrantsSchema = v.looseObject({
  locations: v.record(v.string(), v.looseObject({ tool_approvals: v.optional(v.unknown()) })),
});

function filesOf(profile: string): Record<'folder' | 'source' | 'undo' | 'settings', string> {
  const folder = join(profile, 'extensions', EXTENSION_NAME);
  const [source, undo] = [join(folder, 'extension.mjs'), join(folder, 'undo.json')];
  return { folder, source, undo, settings: join(profile, 'settings.json') };
}

function readText(path: string): string | null {
  return existsSync(path) ? readFileSync(path, 'utf8') : null;
}

/** Copilot allows comments in its settings. Nothing if they are not a JSON object. */
function readSettings(text: string | null): { experimental?: unknown } | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const settings: unknown = parse(text?.replace(/^\uFEFF/, '') ?? '', errors, options) ?? {};
  const isObject = asRecord(settings) === settings && !Array.isArray(settings);
  return isObject && errors.length === 0 ? asRecord(settings) : undefined;
}

function withExperimental(text: string | null, value: unknown): string {
  const formattingOptions = { insertSpaces: !text?.includes('\n\t'), tabSize: 2 };
  return applyEdits(text ?? '', modify(text ?? '', ['experimental'], value, { formattingOptions }));
}

/** Puts the old text back whole if nothing else has changed since, and otherwise the one setting. */
function restoreSettings(path: string, before: string | null): boolean {
  const now = readText(path);
  if (readSettings(now)?.experimental !== true) return false;
  const isUntouched = now === withExperimental(before, true);
  const restored = isUntouched ? before : withExperimental(now, readSettings(before)?.experimental);
  if (restored === null) rmSync(path);
  else writeFileSync(path, restored);
  return true;
}

/** A grant that stayed would let any later extension of our name answer requests unasked. */
function removeGrants(path: string): boolean {
  const grants = readJson(path, GrantsSchema);
  const isOurs = (one: unknown): boolean =>
    asRecord(one).extensionName === `user:${EXTENSION_NAME}`;
  const places = Object.values(grants?.locations ?? {}).filter((place) =>
    asArray(place.tool_approvals).some(isOurs),
  );
  for (const place of places)
    place.tool_approvals = asArray(place.tool_approvals).filter((one) => !isOurs(one));
  if (places.length > 0) writeFileSync(path, JSON.stringify(grants, null, 2));
  return places.length > 0;
}

export const plugin: Plugin = {
  optIn:
    'Copilot’s requests are counted already. Answering them in the browser takes an extension, which needs Copilot’s experimental mode.',

  changes(profile) {
    const { folder, settings } = filesOf(profile);
    return `Copilot gets an extension, kept in ${folder}. Extensions need Copilot’s experimental mode, so this sets “experimental” to true in ${settings}, which turns on its other experimental features too. Copilot will ask once in each repository whether “${EXTENSION_NAME}” may handle permission requests: choose “Yes, and always allow”.`;
  },

  isInstalled(profile) {
    const { source, settings } = filesOf(profile);
    return existsSync(source) && readSettings(readText(settings))?.experimental === true;
  },

  install(profile) {
    const { source, undo, settings } = filesOf(profile);
    const before = readText(settings);
    const known = readSettings(before);
    if (!known) throw new Error(`${settings} is not a valid JSON object, so nothing was changed.`);
    writePrivateFile(source, SOURCE);
    if (known.experimental === true) return;
    writeJson(undo, { version: 1, settings: before });
    // In place, since the file may be a link into the user's dotfiles.
    writeFileSync(settings, withExperimental(before, true));
  },

  uninstall(profile) {
    const { folder, undo, settings } = filesOf(profile);
    if (!existsSync(folder)) return [];
    const removed = [folder];
    const saved = readJson(undo, UndoSchema);
    if (saved && restoreSettings(settings, saved.settings))
      removed.push(`experimental mode in ${settings}`);
    const grants = join(profile, 'permissions-config.json');
    if (removeGrants(grants)) removed.push(`the extension’s permissions in ${grants}`);
    rmSync(folder, { recursive: true });
    return removed;
  },
};
