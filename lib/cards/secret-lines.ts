// A card may show the lines of a file that holds secrets. Nothing that is stored may hold them.

import { asRecord } from '@/lib/model/json';
import { holdsSecrets } from './sensitive-files';

export const NOT_KEPT = 'The lines of a file that holds secrets are not kept.';

/** The fields in which we, or an agent, put a file's text or its diff, and those that name the file. */
const TEXTS = 'before|after|patch|diff|unified_diff|structuredPatch|originalFile|contenuto\\w+';
const TEXT_FIELD = new RegExp(`^(${TEXTS})$`);
const HAS_TEXT_FIELD = new RegExp(`"(${TEXTS}|changes)" ?:`);
const PATH_FIELD = /^(path|file|file_?path|file_?name|relativePath|percorso|movedTo)$/i;
const PATCH_HEADER = /(?<=^(Index:|---|\+\+\+) )[^\t\r\n]+/gm;

function namesSecretFile([field, value]: [string, unknown]): boolean {
  if (typeof value !== 'string') return false;
  if (PATH_FIELD.test(field)) return value.split(', ').some(holdsSecrets);
  return /patch|diff/.test(field) && (value.match(PATCH_HEADER) ?? []).some(holdsSecrets);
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
    // Codex files each change under its path, with a deleted file's text as `content`.
    const isFiled = /[\\/]/.test(name) && holdsSecrets(name);
    const fields = Object.keys(record).filter(
      (field) => record[field] && (TEXT_FIELD.test(field) || (isFiled && field === 'content')),
    );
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
