import type { CardContent } from '@/lib/cards/action';
import { approvalCard, unknownCard } from '@/lib/cards/approval-card';
import { ALLOW, DENY } from '@/lib/cards/choices';
import { resultCard } from '@/lib/cards/input-cards';
import { type Reading, readToolCall } from '@/lib/cards/tool-call';
import { flagWarnings } from '@/lib/cards/warnings';
import type { ReportedRequest } from '@/lib/engine/driver';
import { reportRequest } from '@/lib/engine/report';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { type Config, splitNames } from './config';
import type { Call } from './events/open-calls';
import type { SessionLog } from './events/session-log';

/** The time that the customer's own backend has to answer a custom tool before a person is asked. */
const GRACE_MS = 5_000;

const CONFIRM = [ALLOW, { ...DENY, note: { label: 'Reason', required: false, maxLength: 10_000 } }];
const SEND: Choice = { id: 'send', label: 'Send result', role: 'accept' };

/** A custom tool can want a confirmation and then a result, which are two requests. */
function requestIdOf({ id, custom, needs }: Call): string {
  return custom && needs === 'confirmation' ? `${id}/confirmation` : id;
}

function contentOf({ name, input, custom, needs, seq, unreadable }: Call): CardContent {
  if (needs === 'result') return resultCard(name, unreadable ?? input ?? undefined);
  if (unreadable) return unknownCard(unreadable);
  // A custom tool does what its owner wrote, whatever its name.
  const own: Reading = { actions: [{ type: 'tool', name, input }] };
  const { actions, ...remarks } = custom ? own : readToolCall(name, input);
  return approvalCard(actions, {}, { ...remarks, flags: { incomplete: seq === undefined } });
}

function preferencesFor(
  name: string,
  { alwaysTools, neverTools }: Config,
): AgentRequest['preferences'] {
  if (splitNames(name)[0] !== name) return undefined;
  const others = alwaysTools.filter((tool) => tool !== name);
  const never = {
    label: 'Never for people',
    options: { neverTools: [...neverTools, name].join(', '), alwaysTools: others.join(', ') },
  };
  const always = {
    label: 'Always for people',
    options: { alwaysTools: [...others, name].join(', ') },
  };
  return alwaysTools.includes(name) ? [never] : [always, never];
}

function cardFor(sessionId: string, call: Call, config: Config): AgentRequest {
  const card = {
    ...contentOf(call),
    id: requestIdOf(call),
    sessionId,
    askedAt: call.since,
    wire: call.id,
  };
  if (call.unreadable)
    return { ...card, choices: [], unanswerable: 'The event names no call to answer.' };
  if (call.needs !== 'result') return { ...card, choices: CONFIRM };
  const warnings = flagWarnings({ incomplete: call.seq === undefined });
  return { ...card, warnings, choices: [SEND], preferences: preferencesFor(call.name, config) };
}

/** How much longer the customer's own backend has to answer a call, before a person is asked. */
export function graceLeft({ since, needs }: Call, now: number): number {
  return needs === 'result' ? since + GRACE_MS - now : 0;
}

/**
 * A card for each call that a person may have to answer. `knownAt` is the latest time at which the
 * log is known to have been whole. A request in `shown` stays, whatever its age.
 */
export function reportCalls(
  log: SessionLog,
  config: Config,
  knownAt: number,
  shown: AgentRequest[],
): ReportedRequest[] {
  const isForPeople = (call: Call): boolean =>
    config.alwaysTools.includes(call.name) ||
    graceLeft(call, knownAt) <= 0 ||
    shown.some(({ id }) => id === requestIdOf(call));
  return log.blocking.flatMap((call) => {
    const isResult = call.needs === 'result';
    if (isResult && (config.neverTools.includes(call.name) || !isForPeople(call))) return [];
    const kind = isResult ? 'tool-result' : 'approval';
    return reportRequest({ sessionId: log.id, id: requestIdOf(call), kind }, () =>
      cardFor(log.id, call, config),
    );
  });
}
