import { ALLOW, DENY, denial, forSession, grant } from '@/lib/cards/choices';
import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Choice } from '@/lib/model/request';
import { isNewer, type Row } from '../sessions/row';
import { warningsOf } from './markers';

/** The only tools that TALOS keeps a per-session rule for, and what such a rule covers. */
const RULE_REACH = new Map<unknown, string>([
  ['shell', 'every command'],
  ['prova', 'every test run'],
  ['scrivi', 'every file write'],
  ['file_edit', 'every file edit'],
  ['document_create', 'every new document'],
  ['generate_image', 'every generated image'],
]);
const OUTSIDE_TOOLS = new Set<unknown>(['mcp_tool', 'plugin_tool', 'forge_tool']);
const UNTIL_RESTART = 'for this session and its sub-agents, until TALOS restarts.';
const RESTARTS = 'Denies this and restarts the turn with your message.';

export const REDIRECT: Choice = {
  ...denial('redirect', 'Deny and redirect', RESTARTS),
  note: { label: 'What the agent should do instead', required: true, maxLength: 12_000 },
};

export function unlistedCalls({ totale, chiamate }: JsonRecord): number {
  return Number(totale ?? 0) - asArray(chiamate).length;
}

export function approvalChoices(action: JsonRecord, row: Row): Choice[] {
  const deny = action.tipo === 'giri-in-tondo' ? { ...DENY, consequence: 'Ends the turn.' } : DENY;
  // TALOS refuses every scope here, and counts a yes once whatever other markers there are.
  if (action.cancellazioneCritica) return [ALLOW, deny, REDIRECT];

  const isShare = asRecord(action.percorsoDiRete).ambito === 'sessione';
  const lasting = [action.wslRoot && 'commands as root in WSL', isShare && 'this network share']
    .filter(Boolean)
    .join(' and ');
  const plainYes = lasting ? `Allows ${lasting} for the rest of the session.` : undefined;
  const others = [
    ...groupChoices(asRecord(action.gruppo)),
    ...(action.soloUnaVolta ? [] : grants(action, row)),
    ...toolDenial(action),
  ].map((choice) =>
    plainYes && !choice.resolution
      ? { ...choice, consequence: `${choice.consequence} ${plainYes}` }
      : choice,
  );

  if (!plainYes) {
    const consequence = action.gruppo ? 'Covers the first call only.' : undefined;
    return [{ ...ALLOW, consequence }, deny, ...others, REDIRECT];
  }
  const lastingYes = { ...forSession(plainYes), id: 'allow' };
  if (isShare || !isNewer(row))
    return [{ ...lastingYes, role: 'accept' }, deny, ...others, REDIRECT];
  const wider = action.soloUnaVolta ? others : [lastingYes, ...others];
  return [{ ...ALLOW, id: 'once' }, deny, ...wider, REDIRECT];
}

function groupChoices(group: JsonRecord): Choice[] {
  const total = asNumber(group.totale) ?? 0;
  if (total < 2) return [];
  const unlisted = unlistedCalls(group);
  const unseen = unlisted > 0 ? `, including ${unlisted} that TALOS does not show` : '';
  return [
    grant('allow-group', `Allow all ${total} calls`, `Allows each of them once${unseen}.`),
    denial('deny-group', `Deny all ${total} calls`, 'Denies each of them.'),
  ];
}

function toolName({ attrezzo, nome }: JsonRecord): string {
  return asString(attrezzo ?? nome) ?? 'this tool';
}

function toolDenial(action: JsonRecord): Choice[] {
  const consequence = `Denies every call of ${toolName(action)} until you next write or answer.`;
  return OUTSIDE_TOOLS.has(action.tipo) ? [denial('deny-tool', 'Deny this tool', consequence)] : [];
}

function grants(action: JsonRecord, row: Row): Choice[] {
  const choices: Choice[] = [];
  const outside = asRecord(action.fuoriDalProgetto);
  if (asString(outside.chiave)) {
    const folder = asString(outside.cartella) ?? outside.chiave;
    const consequence = `Allows ${folder} and its subfolders ${UNTIL_RESTART}`;
    choices.push(grant('folder', 'Allow this folder', consequence));
  }
  const path = asString(asRecord(action.segreto).percorso);
  if (path)
    choices.push(grant('path', 'Allow this path', `Allows exactly ${path} ${UNTIL_RESTART}`));
  if (OUTSIDE_TOOLS.has(action.tipo) || action.emulata) {
    const consequence = `Allows every call of ${toolName(action)} in this session, with any arguments.`;
    choices.push(grant('tool', 'Allow this tool', consequence));
  }
  // A rule does not silence a marker, nor the stricter rules of a sub-agent's ancestors.
  const reach = RULE_REACH.get(action.tipo);
  const asksAnyway = action.sempreNonBasta || action.semprePersona || warningsOf(action).length > 0;
  if (reach && !asksAnyway && !row.padreId) {
    const consequence = `Allows ${reach} in this session without asking, unless TALOS sees a risk.`;
    choices.push(forSession(consequence));
  }
  return choices;
}
