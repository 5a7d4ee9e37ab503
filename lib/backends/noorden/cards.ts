import type { Offer } from '@/lib/cards/action';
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

function offerOf(call: Call, config: Config): Offer {
  const { name, input, custom, needs, seq, unreadable } = call;
  if (unreadable) {
    const content = needs === 'result' ? resultCard(name, unreadable) : unknownCard(unreadable);
    return { ...content, choices: [], unanswerable: 'The event names no call to answer.' };
  }
  const flags = { incomplete: seq === undefined };
  if (needs === 'result') {
    const content = { ...resultCard(name, input ?? undefined), warnings: flagWarnings(flags) };
    return { ...content, choices: [SEND], preferences: preferencesFor(name, config) };
  }
  // A custom tool does what its owner wrote, whatever its name.
  const own: Reading = { actions: [{ type: 'tool', name, input }] };
  const { actions, ...remarks } = custom ? own : readToolCall(name, input);
  return { ...approvalCard(actions, {}, { ...remarks, flags }), choices: CONFIRM };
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
    const ids = { id: requestIdOf(call), sessionId: log.id };
    return reportRequest({ ...ids, kind }, () => ({
      ...offerOf(call, config),
      ...ids,
      askedAt: call.since,
      wire: call.id,
    }));
  });
}
