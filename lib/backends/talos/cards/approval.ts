import * as v from 'valibot';
import type { Action, Offer } from '@/lib/cards/action';
import { approvalCard } from '@/lib/cards/approval-card';
import { code, command, prose } from '@/lib/cards/details';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { count } from '@/lib/model/text';
import type { Row } from '../sessions/row';
import { approvalChoices, unlistedCalls } from './approval-choices';
import { unknownFields } from './base';
import { MARKERS, markerDetails, warningsOf } from './markers';
import { LABELS, PURPOSES } from './words';

/** These decide the card's title, warnings and choices. */
const SHOWN_OTHERWISE = [
  ...['tipo', 'toolCallId', 'sempreNonBasta', 'semprePersona', 'soloUnaVolta', 'emulata', 'gruppo'],
  ...Object.keys(MARKERS),
];

/** What a yes would do, and the fields that say so. */
export function actionOf(asked: JsonRecord): [action: Action, ...shown: string[]] {
  const name = asString(asked.tipo) ?? 'a tool';
  const purpose = PURPOSES.get(name);
  const { comando: line, percorso: path, contenutoPrima: before, argomenti: input } = asked;
  if (typeof line === 'string' && (name === 'shell' || name === 'prova'))
    return [{ type: 'run', command: line }, 'comando'];

  if (typeof path === 'string') {
    const after = asString(asked.contenutoProposto);
    const shown = after === undefined ? ['percorso'] : ['percorso', 'contenutoProposto'];
    // Without the old text, a diff would pass an overwrite off as a new file.
    if (after !== undefined && (before === null || typeof before === 'string'))
      return [{ type: 'change', path, before, after }, ...shown, 'contenutoPrima'];
    if (name === 'scrivi' || name === 'file_edit')
      return [{ type: 'write', path, content: after }, ...shown];
    if (name === 'leggi') return [{ type: 'read', path }, 'percorso'];
    const tool = name === 'elenca' ? 'list' : name;
    return [{ type: 'tool', name: tool, purpose, input: { Path: path } }, 'percorso'];
  }

  const [server, tool] = [asString(asked.server), asString(asked.attrezzo)];
  if (name === 'mcp_tool' && server && tool && !asRecord(input).comando)
    return [{ type: 'tool', name: tool, server, input }, 'server', 'attrezzo', 'argomenti'];
  return [{ type: 'tool', name, purpose }];
}

function knownField(field: string, label: string, value: unknown): Detail[] {
  if (value === undefined) return [];
  if (field === 'argomenti') return argumentDetails(label, value);
  if (field === 'comando') return command(outline(value));
  const isProse = ['compito', 'frase', 'domanda'].includes(field);
  return (isProse ? prose : code)(label, outline(value));
}

/** A tool's own arguments keep their names. A command among them is shown unescaped. */
function argumentDetails(label: string, value: unknown): Detail[] {
  const { comando: line, ...rest } = asRecord(value);
  if (typeof line !== 'string') return code(label, value);
  return [
    ...command(line, `${label}: command`),
    ...code(label, Object.keys(rest).length > 0 ? rest : undefined),
  ];
}

/** The calls of a group, but for the first if the card shows its arguments already. */
function groupDetails(group: JsonRecord, shown: unknown): Detail[] {
  const calls = asArray(group.chiamate).flatMap((call, index) => {
    const { argomenti: input = {} } = asRecord(call);
    const label = `Call ${index + 1} of ${group.totale}`;
    return index === 0 && sameJson(input, shown) ? [] : argumentDetails(label, input);
  });
  const unlisted = unlistedCalls(group);
  const rest = `TALOS does not list the other ${count(unlisted, 'call')}.`;
  return [
    ...calls,
    ...prose('Not shown', unlisted > 0 ? rest : ''),
    ...unknownFields(group, ['totale', 'chiamate', 'nonMostrate'], 'gruppo.'),
  ];
}

/** A nested value as one "Name: value" line per field. */
function outline(value: unknown): string {
  if (typeof value !== 'object' || value === null) return stringify(value);
  if (Array.isArray(value)) return value.map(outline).join('\n\n');
  const lineOf = ([field, part]: [string, unknown]): string =>
    `${LABELS.get(field) ?? field}: ${asString(part) ?? JSON.stringify(part)}`;
  return Object.entries(value).map(lineOf).join('\n');
}

/** Every field of the request ends up on the card, whether we know it or not. */
export function readApproval({ azione: asked }: JsonRecord, row: Row): Offer {
  v.assert(v.looseObject({ tipo: v.pipe(v.string(), v.nonEmpty()) }), asked);
  const [action, ...shown] = actionOf(asked);
  const labels = [...LABELS].filter(([field]) => !shown.includes(field));
  const details = [
    ...labels.flatMap(([field, label]) => knownField(field, label, asked[field])),
    ...unknownFields(asked, [...LABELS.keys(), ...SHOWN_OTHERWISE, 'coordinazione']),
    ...groupDetails(asRecord(asked.gruppo), asked.argomenti),
    ...markerDetails(asked),
  ];
  const flags = { incomplete: action.type === 'write' && action.content === undefined };
  return {
    ...approvalCard([action], {}, { details, flags, serverWarnings: warningsOf(asked) }),
    choices: approvalChoices(asked, row),
    needsCard: Boolean(asked.semprePersona || asked.gruppo),
    wire: asked.tipo,
  };
}
