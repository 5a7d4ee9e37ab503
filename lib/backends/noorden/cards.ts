import type { ReportedRequest } from '@/lib/engine/driver';
import { reportRequest } from '@/lib/engine/report';
import { asRecord, stringify } from '@/lib/model/json';
import type { AgentRequest, Choice, Detail } from '@/lib/model/request';
import { type Config, splitNames } from './config';
import type { Call } from './events/open-calls';
import type { SessionLog } from './events/session-log';

/** The time that the customer's own backend has to answer a custom tool before a person is asked. */
const GRACE_MS = 5_000;

const CONFIRM: Choice[] = [
  { id: 'allow', label: 'Allow once', role: 'accept' },
  {
    id: 'deny',
    label: 'Deny',
    role: 'refuse',
    note: { label: 'Reason', required: false, maxLength: 10_000 },
  },
];
const SEND: Choice = { id: 'send', label: 'Send result', role: 'accept' };

/** A custom tool can want a confirmation and then a result, which are two requests. */
function requestIdOf({ id, custom, needs }: Call): string {
  return custom && needs === 'confirmation' ? `${id}/confirmation` : id;
}

function code(label: string, value: unknown): Detail {
  return { type: 'code', label, text: stringify(value) };
}

/** The command, if the call is a shell's and has one. */
function commandOf({ name, input, custom }: Call): string | undefined {
  const { command } = asRecord(input);
  return !custom && /^(bash|shell)$/i.test(name) && typeof command === 'string'
    ? command
    : undefined;
}

function detailsOf(call: Call): Detail[] {
  if (call.unreadable) return [code('As Noorden sent it', call.unreadable)];
  if (call.input === undefined || call.input === null) return [code('Tool', call.name)];
  if (commandOf(call) === undefined) {
    // A notification shows a lone detail alone, and an input means nothing without its tool.
    return call.needs === 'result'
      ? [code('Input', call.input)]
      : [code('Tool', call.name), code('Input', call.input)];
  }
  const { command, ...rest } = asRecord(call.input);
  return [
    { type: 'code', label: 'Command', text: String(command), isCommand: true },
    ...(Object.keys(rest).length > 0 ? [code('Other input', rest)] : []),
  ];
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
  const common = {
    id: requestIdOf(call),
    sessionId,
    askedAt: call.since,
    details: detailsOf(call),
    warnings:
      call.seq === undefined && !call.unreadable
        ? ["The call's input is not in the session's history."]
        : [],
    wire: call.id,
  };
  const request: AgentRequest =
    call.needs === 'result'
      ? {
          ...common,
          kind: 'tool-result',
          title: `Give the result of ${call.name}`,
          choices: [SEND],
          preferences: preferencesFor(call.name, config),
        }
      : {
          ...common,
          kind: 'approval',
          title: commandOf(call) === undefined ? `Use ${call.name}` : 'Run a command',
          choices: CONFIRM,
        };
  if (!call.unreadable) return request;
  return { ...request, choices: [], unanswerable: 'The event names no call to answer.' };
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
