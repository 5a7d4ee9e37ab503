import type { DecodedEvent, Decoder } from '@/lib/model/decoder';
import { asArray, asRecord, asString, asTime } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import type { FileChange } from '@/lib/model/request';
import { oneLine, parseJson } from '@/lib/model/text';
import { END_OF_REPLAY, readEvent, type TalosEvent } from './events/event';
import { sessionInfoOf, usageOf } from './events/session-info';
import { stepsOf } from './events/steps';
import { STRUCTURE } from './events/structure';
import { changedFile, EVENT_TYPES, summarise, summariseRun } from './events/summaries';

function changesOf(operations: unknown): FileChange[] {
  return asArray(operations).flatMap((operation): FileChange[] => {
    const { path: pointer, value: after, prima } = asRecord(operation);
    const path = changedFile(pointer);
    return path && typeof after === 'string'
      ? [{ type: 'change', path, before: asString(prima) ?? null, after }]
      : [];
  });
}

function decode({ name = 'message', data }: Frame): DecodedEvent<TalosEvent> {
  const json = parseJson(data);
  if (json === undefined)
    return { type: name, family: 'custom', summary: oneLine(data), flaw: 'not-json' };
  const event = readEvent(json) ?? { type: name, body: asRecord(json), custom: false };
  const { type, body, seq } = event;
  if (type === 'run-update' || type === 'run-error')
    return { type, family: 'run', summary: summariseRun(type, body), payload: event };
  const family = EVENT_TYPES.get(type)?.[0];
  const summary = summarise(event);
  return {
    type,
    family: family ?? 'custom',
    summary,
    seq,
    // CUSTOM names are an open set, so one that we do not know is no fault.
    flaw: family || event.custom ? undefined : 'unknown-type',
    time: asTime(body.avviatoA ?? body.at ?? body.emittedAt ?? body.timestamp),
    endsReplay: type === END_OF_REPLAY,
    steps: stepsOf(event, summary),
    session: sessionInfoOf(event, summary),
    changes: type === 'StateDelta' ? changesOf(body.delta) : undefined,
    usage: type === 'consumo-fornitore' ? usageOf(body.usage) : undefined,
    payload: event,
  };
}

export const decoder: Decoder<TalosEvent> = {
  decode,
  targetKeys: ['comando', 'percorso', 'url', 'query', 'task'],
  structure: STRUCTURE,
  needStart: ['message', 'reasoning', 'tool'],
  turnEndClosesRequests: false,
};
