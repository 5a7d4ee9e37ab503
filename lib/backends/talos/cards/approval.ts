import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { detailsOf, titleOf } from './approval-details';
import { warningsOf } from './approval-warnings';

const MAX_MESSAGE_LENGTH = 12_000;

/** The only tools that TALOS keeps a per-session rule for, and what such a rule covers. */
const RULE_REACH = new Map<unknown, string>([
  ['shell', 'every command'],
  ['prova', 'every test run'],
  ['scrivi', 'every file write'],
  ['file_edit', 'every file edit'],
  ['document_create', 'every new document'],
  ['generate_image', 'every generated image'],
]);

const LASTS = 'for this session and its sub-agents, until TALOS restarts.';

const ALLOW: Choice = { id: 'allow', label: 'Allow once', role: 'accept' };
export const DENY: Choice = { id: 'deny', label: 'Deny', role: 'refuse' };
export const REDIRECT: Choice = {
  id: 'redirect',
  label: 'Deny and redirect',
  role: 'other',
  consequence: 'Denies this and restarts the turn with your message.',
  note: {
    label: 'What the agent should do instead',
    required: true,
    maxLength: MAX_MESSAGE_LENGTH,
  },
};

type Card = Pick<AgentRequest, 'title' | 'details' | 'warnings' | 'choices' | 'wire'>;

export function approvalCard(action: JsonRecord, isSubAgent: boolean): Card {
  const warnings = warningsOf(action);
  const grants: Choice[] = [];
  const grant = (id: string, label: string, consequence: string): void => {
    grants.push({ id, label, role: 'other', consequence });
  };

  const outside = asRecord(action.fuoriDalProgetto);
  if (asString(outside.chiave)) {
    const folder = asString(outside.cartella) ?? outside.chiave;
    grant('folder', 'Allow this folder', `Allows ${folder} and its subfolders ${LASTS}`);
  }
  const path = asString(asRecord(action.segreto).percorso);
  if (path) grant('path', 'Allow this path', `Allows exactly ${path} ${LASTS}`);
  // A rule does not silence a marker, nor the stricter rules of a sub-agent's ancestors.
  const reach = RULE_REACH.get(action.tipo);
  if (reach && warnings.length === 0 && !action.sempreNonBasta && !isSubAgent) {
    grant(
      'session',
      'Allow for this session',
      `Allows ${reach} in this session without asking, unless TALOS sees a risk.`,
    );
  }

  return {
    title: titleOf(action),
    details: detailsOf(action),
    warnings,
    choices: [ALLOW, DENY, ...grants, REDIRECT],
    wire: action.tipo,
  };
}
