import { purposeCard } from '@/lib/cards/approval-card';
import { code, prose } from '@/lib/cards/details';
import { asArray, asNumber, asRecord, asTime, type JsonRecord, stringify } from '@/lib/model/json';
import type { AgentRequest, Choice, Detail } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import { dismiss, unknownFields } from '../cards/base';
import type { Run } from './runs';

/** A proposal never expires, so one that is older than this counts without an alert. */
const RECENT_MS = 10 * 60_000;

const START: Choice = {
  id: 'start',
  label: 'Approve and start',
  role: 'accept',
  consequence: 'Runs every step unattended, up to the budget.',
};
const WORKFLOW = { needsCard: true, nonBlocking: true };
const DISMISS = dismiss('TALOS cannot reject a proposal, so it can still be started there.');

const BUDGETS = new Map<string, (amount: number) => string>([
  ['knownCostUsd', (dollars) => `$${dollars}`],
  ['wallMs', (ms) => count(Math.ceil(ms / 60_000), 'minute')],
  ['modelRequests', (amount) => count(amount, 'model request')],
  ['toolCalls', (amount) => count(amount, 'tool call')],
  ['promptTokens', (amount) => count(amount, 'input token')],
  ['completionTokens', (amount) => count(amount, 'output token')],
]);

/** The fields of a proposal's content that the card accounts for, or that only identify it. */
const KNOWN_FIELDS = [
  ...['title', 'objective', 'phases', 'counts', 'budgets', 'policy', 'limits', 'preflight'],
  ...['schema', 'workflowId', 'version', 'definitionHash', 'proposal', 'status', 'approval'],
];

export const proposalId = ({ workflowId, version }: JsonRecord): string =>
  `proposal-${workflowId}-${version}`;

function budgetText(budgets: JsonRecord): string {
  const limits = Object.entries(budgets).flatMap(([field, amount]) => {
    if (amount === null) return [];
    return (
      (typeof amount === 'number' && BUDGETS.get(field)?.(amount)) ||
      `${field}: ${stringify(amount)}`
    );
  });
  const cost = asNumber(budgets.knownCostUsd) === undefined ? ' No limit on cost.' : '';
  return `${limits.length > 0 ? `Up to ${limits.join(', ')}.` : ''}${cost}`.trim();
}

function phaseLine(phase: unknown, index: number): string {
  const { id, label, total } = asRecord(phase);
  return `${index + 1}. ${stringify(label ?? id)} (${count(asNumber(total) ?? 0, 'step')})`;
}

function warningsOf({ preflight, counts }: JsonRecord): string[] {
  const { errors, warnings, errorCount, warningCount } = asRecord(preflight);
  const issues = [...asArray(errors), ...asArray(warnings)].map((issue) => {
    const { code: kind, message, subjects } = asRecord(issue);
    const about = asArray(subjects).map(stringify).join(', ');
    return `${stringify(message ?? kind)}${about && ` (${about})`}`;
  });
  const unlisted = (asNumber(errorCount) ?? 0) + (asNumber(warningCount) ?? 0) - issues.length;
  const writers = asNumber(asRecord(counts).writers) ?? 0;
  if (unlisted > 0) issues.push(`TALOS does not list ${count(unlisted, 'more problem')}.`);
  if (writers > 0) issues.push(`Has ${count(writers, 'step')} that can change files.`);
  return issues;
}

function detailsOf(content: JsonRecord): Detail[] {
  const { objective, phases, budgets, policy, limits } = content;
  const rules = Object.entries({ ...asRecord(policy), ...asRecord(limits) });
  const policyText = rules.map(([name, rule]) => `${name}: ${stringify(rule)}`).join('\n');
  return [
    ...prose('Objective', stringify(objective)),
    ...code('Phases', asArray(phases).map(phaseLine).join('\n') || undefined),
    ...prose('Budget', budgetText(asRecord(budgets))),
    ...code('Policy', policyText || undefined),
    ...unknownFields(content, KNOWN_FIELDS),
  ];
}

/** Takes a proposal's entry in the list, and its content if that could be read. */
export function proposalCard(
  sessionId: string,
  item: JsonRecord,
  content?: JsonRecord,
): AgentRequest {
  const { workflowId, version, definitionHash, status, title, soloLettura } = item;
  const askedAt = asTime(item.createdAt);
  const details = [...prose('Workflow', stringify(title)), ...(content ? detailsOf(content) : [])];
  const start = status === 'approved' ? { ...START, label: 'Start' } : START;
  const unread = content ? undefined : 'Its content could not be read. Open it in TALOS.';
  const unanswerable = soloLettura
    ? 'It belongs to another TALOS process, and can be started only there.'
    : unread;
  return {
    ...purposeCard('Start a workflow', { details, serverWarnings: content && warningsOf(content) }),
    ...WORKFLOW,
    ...{ id: proposalId(item), sessionId, askedAt, unanswerable, partial: !content },
    choices: unanswerable ? [DISMISS] : [start, DISMISS],
    silent: Date.now() - (askedAt ?? 0) > RECENT_MS,
    wire: { workflowId, version, definitionHash, status },
  };
}

export function attentionCard(sessionId: string, run: Run): AgentRequest {
  return {
    ...purposeCard('A workflow run needs attention', { details: prose('Workflow', run.title) }),
    ...WORKFLOW,
    ...{ id: `attention-${run.id}`, sessionId, choices: [] },
    unanswerable: 'It has stopped until you decide how it goes on. Open the run in TALOS.',
  };
}
