import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { count } from '@/lib/model/text';
import { MARKERS } from './approval-warnings';
import { unknownFields } from './unknown-fields';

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
  ['plugin_tool', 'Use a plugin’s tool'],
  ['forge_tool', 'Use a home-made tool'],
  ['chiamata-dal-testo', 'Run a call that the model wrote as text'],
  ['giri-in-tondo', 'Go on after repeating a call'],
  ['goal_create', 'Set a goal'],
  ['research_start', 'Start a research task'],
  ['app_settings', 'Change TALOS’s settings'],
  ['computer_use_places_remove', 'Forget a place that computer use remembers'],
]);

/** In the order shown. A field that is not listed follows under its own name. */
const LABELS = new Map([
  ['comando', 'Command'],
  ['percorso', 'Path'],
  ['compito', 'Task'],
  ['frase', 'Request'],
  ['bozza', 'Draft'],
  ['automazione', 'Automation'],
  ['obiettivo', 'Goal'],
  ['domanda', 'Question'],
  ['luogo', 'Place'],
  ['server', 'Server'],
  ['plugin', 'Plugin'],
  ['attrezzo', 'Tool'],
  ['strumento', 'Tool'],
  ['volte', 'Times repeated'],
  ['nome', 'Name'],
  ['argomenti', 'Arguments'],
  ['istruzioni', 'Instructions'],
  ['cartella', 'Folder'],
  ['fornitore', 'Provider'],
  ['cambi', 'Changes'],
  ['campo', 'Setting'],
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

/** These decide the card's title, warnings and choices. */
const SHOWN_OTHERWISE = [
  ...['tipo', 'toolCallId', 'sempreNonBasta', 'semprePersona', 'soloUnaVolta', 'emulata', 'gruppo'],
  ...Object.keys(MARKERS),
];

const reason = (text: string): Detail => ({ type: 'prose', label: 'Why it asks', text });

export function titleOf(action: JsonRecord): string {
  const tool = asString(action.tipo) ?? 'unnamed';
  return TITLES.get(tool) ?? `Use the tool “${tool}”`;
}

/** Every field of the action ends up on the card, whether we know it or not. */
export function detailsOf(action: JsonRecord): Detail[] {
  const { percorso: path, contenutoPrima: before, contenutoProposto: after, ...rest } = action;
  // Without the old text, a diff would pass an overwrite off as a new file.
  const isChange =
    typeof path === 'string' &&
    typeof after === 'string' &&
    (before === null || typeof before === 'string');
  const fields: JsonRecord = isChange ? rest : { ...action };
  const [firstCall] = asArray(asRecord(action.gruppo).chiamate);
  if (sameJson(action.argomenti, asRecord(firstCall).argomenti)) delete fields.argomenti;
  return [
    ...(isChange ? [{ type: 'change', path, before, after } as const] : []),
    ...[...LABELS].flatMap(([field, label]) => knownField(field, label, fields[field])),
    ...unknownFields(action, [...LABELS.keys(), ...SHOWN_OTHERWISE]),
    ...groupDetails(asRecord(action.gruppo)),
    ...markerDetails(action),
  ];
}

function knownField(field: string, label: string, value: unknown): Detail[] {
  if (value === undefined) return [];
  if (field === 'argomenti') return argumentDetails(label, value);
  if (field === 'comando') return [{ type: 'code', label, text: outline(value), isCommand: true }];
  const why = field === 'coordinazione' && COORDINATION.get(asRecord(value).motivo);
  if (why) return [reason(why)];
  const isProse = ['compito', 'frase', 'domanda'].includes(field);
  return [{ type: isProse ? 'prose' : 'code', label, text: outline(value) }];
}

/** A tool's own arguments keep their names. A command among them is shown unescaped. */
function argumentDetails(label: string, value: unknown): Detail[] {
  const { comando: command, ...rest } = asRecord(value);
  if (typeof command !== 'string') return [{ type: 'code', label, text: stringify(value) }];
  const others = Object.keys(rest).length > 0 ? argumentDetails(label, rest) : [];
  return [{ type: 'code', label: `${label}: command`, text: command, isCommand: true }, ...others];
}

function groupDetails(group: JsonRecord): Detail[] {
  const calls = asArray(group.chiamate).flatMap((call, index) =>
    argumentDetails(`Call ${index + 1} of ${group.totale}`, asRecord(call).argomenti ?? {}),
  );
  const unlisted = unlistedCalls(group);
  const text = `TALOS does not list the other ${count(unlisted, 'call')}.`;
  return [
    ...calls,
    ...(unlisted > 0 ? [{ type: 'prose', label: 'Not shown', text } as const] : []),
    ...unknownFields(group, ['totale', 'chiamate', 'nonMostrate'], 'gruppo.'),
  ];
}

export function unlistedCalls({ totale, chiamate }: JsonRecord): number {
  return Number(totale ?? 0) - asArray(chiamate).length;
}

function markerDetails(action: JsonRecord): Detail[] {
  const details = Object.entries(MARKERS).flatMap(([name, { fields }]) => {
    const marker = asRecord(action[name]);
    // Without a translation key the sentence is in Italian, and says what our warning does.
    const isEnglish = marker.fraseChiave || name === 'cancellazioneCritica';
    return [
      ...(isEnglish && marker.frase ? [reason(stringify(marker.frase))] : []),
      ...unknownFields(marker, [...fields, 'frase'], `${name}.`),
    ];
  });
  return action.soloUnaVolta ? [...details, reason('The session is read-only.')] : details;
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
