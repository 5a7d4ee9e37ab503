import { asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { MARKER_FIELDS } from './approval-warnings';

const TITLES = new Map([
  ['shell', 'Run a command'],
  ['prova', 'Run the tests'],
  ['scrivi', 'Write a file'],
  ['file_edit', 'Edit a file'],
  ['leggi', 'Read a file'],
  ['elenca', 'List a folder'],
  ['delega_sottotask', 'Start a sub-agent'],
  ['automation_create', 'Create an automation'],
  ['automation_update', 'Change an automation'],
  ['provider_exclude', 'Exclude a model provider'],
  ['provider_allow', 'Allow a model provider'],
  ['document_create', 'Create a document'],
  ['generate_image', 'Generate an image'],
  ['tool_create', 'Create a tool'],
  ['mcp_tool', 'Use an MCP tool'],
]);

/** In the order shown. A field that is not listed follows under its own name. */
const LABELS = new Map([
  ['comando', 'Command'],
  ['percorso', 'Path'],
  ['compito', 'Task'],
  ['frase', 'Request'],
  ['bozza', 'Draft'],
  ['automazione', 'Automation'],
  ['nome', 'Name'],
  ['istruzioni', 'Instructions'],
  ['cartella', 'Folder'],
  ['fornitore', 'Provider'],
  ['cambi', 'Changes'],
  ['campo', 'Setting'],
  ['server', 'Server'],
  ['attrezzo', 'Tool'],
  ['modello', 'Model'],
  ['coordinazione', 'Why it asks'],
  ['prima', 'Before'],
  ['dopo', 'After'],
  ['contenutoPrima', 'Current contents'],
  ['contenutoProposto', 'New contents'],
]);

const COORDINATION = new Map<unknown, string>([
  ['spenta', 'Starting sub-agents without asking is turned off.'],
  ['tetto', 'The limit on sub-agents started without asking has been reached.'],
]);

const PROSE = new Set(['compito', 'frase']);
const NOT_CONTENT = new Set(['tipo', 'toolCallId', 'sempreNonBasta', ...MARKER_FIELDS]);

export function titleOf(action: JsonRecord): string {
  const tool = asString(action.tipo) ?? 'unnamed';
  return TITLES.get(tool) ?? `Use the tool “${tool}”`;
}

/** Every field of the action ends up on the card, whether we know it or not. */
export function detailsOf(action: JsonRecord): Detail[] {
  const { percorso: path, contenutoPrima: before, contenutoProposto: after, ...rest } = action;
  if (typeof path !== 'string' || typeof after !== 'string') return fieldDetails(action);
  // Without the old text, a diff would pass an overwrite off as a new file.
  if (before !== null && typeof before !== 'string') return fieldDetails(action);
  return [{ type: 'change', path, before, after }, ...fieldDetails(rest)];
}

function fieldDetails(action: JsonRecord): Detail[] {
  return [...new Set([...LABELS.keys(), ...Object.keys(action)])].flatMap((field): Detail[] => {
    const value = action[field];
    if (value === undefined || value === null || NOT_CONTENT.has(field)) return [];
    const label = LABELS.get(field) ?? field;
    const reason = field === 'coordinazione' && COORDINATION.get((value as JsonRecord).motivo);
    if (reason) return [{ type: 'prose', label, text: reason }];
    if (field === 'comando')
      return [{ type: 'code', label, text: outline(value), isCommand: true }];
    return [{ type: PROSE.has(field) ? 'prose' : 'code', label, text: outline(value) }];
  });
}

/** A nested value as one "Name: value" line per field. */
function outline(value: unknown): string {
  if (typeof value !== 'object' || value === null) return stringify(value);
  if (Array.isArray(value)) return value.map(outline).join('\n\n');
  return Object.entries(value)
    .map(
      ([field, part]) => `${LABELS.get(field) ?? field}: ${asString(part) ?? JSON.stringify(part)}`,
    )
    .join('\n');
}
