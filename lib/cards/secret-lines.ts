// A card may show the lines of a file that holds secrets. Nothing that is stored may hold them.

import { asRecord } from '@/lib/model/json';
import { holdsSecrets } from './sensitive-files';

export const NOT_KEPT = 'The lines of a file that holds secrets are not kept.';

/** The fields in which we, or an agent, put a file's text or its diff, and those that name the file. */
const DIFFS = 'patch|diff|unified_diff|structuredPatch|detailedContent';
const TEXTS = `${DIFFS}|before|after|originalFile|newFileContents|prima|contenuto\\w+`;
const TEXT_FIELD = new RegExp(`^(${TEXTS}|content|value)$`);
/** `content` and `value` are too common to be worth parsing an event for. */
const HAS_TEXT_FIELD = new RegExp(`"(${TEXTS}|changes)" ?:|"/file/`);
const PATH_FIELD = /^(path|file|file_?path|file_?name|relativePath|percorso|movedTo)$/i;
const PATCH_HEADER = /(?<=^(Index:|---|\+\+\+) )[^\t\r\n]+/gm;

export function namesSecretFile([field, value]: [string, unknown]): boolean {
  if (typeof value !== 'string') return false;
  // TALOS names a changed file by a JSON pointer, in which `~1` is a slash.
  if (PATH_FIELD.test(field)) return value.replaceAll('~1', '/').split(', ').some(holdsSecrets);
  return field.match(DIFFS) !== null && (value.match(PATCH_HEADER) ?? []).some(holdsSecrets);
}

/** Whether this is a change to a file that holds secrets, in our form or in an agent's. */
export function changesSecrets(change: object): boolean {
  return asRecord(change).holdsSecrets === true || Object.entries(change).some(namesSecretFile);
}

/** JSON with a sentence in place of such a file's lines. Any other text comes back as it is. */
export function withoutSecretLines(json: string): string {
  if (!HAS_TEXT_FIELD.test(json)) return json;
  let isChanged = false;
  function blank(name: string, value: unknown): unknown {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const record = asRecord(value);
    // Codex files each change under its path.
    const isFiled = /[\\/]/.test(name) && holdsSecrets(name);
    const fields = Object.keys(record).filter((field) => record[field] && TEXT_FIELD.test(field));
    if (fields.length === 0 || !(isFiled || changesSecrets(record))) return value;
    for (const field of fields) record[field] = Array.isArray(record[field]) ? [] : NOT_KEPT;
    isChanged = true;
    return record;
  }
  try {
    const parsed: unknown = JSON.parse(json, blank);
    return isChanged ? JSON.stringify(parsed) : json;
  } catch {
    return json;
  }
}
