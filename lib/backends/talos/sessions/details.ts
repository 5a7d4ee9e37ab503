import type { DecodedEvent } from '@/lib/model/decoder';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Command, Session, SessionInfo } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import type { TalosApi } from '../api';
import type { TalosEvent } from '../events/event';
import { usageOf } from '../events/session-info';
import { changedFile } from '../events/summaries';
import type { Row } from './row';

const MAX_LISTED = 20;
const FILES = 'Files changed';

/** `commands` are offered on the messages that the person queued, as opposed to an agent. */
export function queueInfo({ voci, inPausa }: JsonRecord, commands: Command[]): SessionInfo {
  const queue = asArray(voci)
    .map(asRecord)
    .map(({ id, testo, origine }) => ({
      id: String(id),
      text: oneLine(stringify(testo), 300),
      commands: origine ? [] : commands,
    }));
  return { queue, facts: { Queue: inPausa && queue.length > 0 ? 'Paused' : undefined } };
}

/** What an event adds to the lists and totals of a session, which a pure decoder cannot know. */
export function addedDetails(
  { type, payload, usage }: DecodedEvent<TalosEvent>,
  row: Row,
  known: () => Omit<Session, 'commands'> | undefined,
  api: TalosApi,
): SessionInfo | undefined {
  if (type === 'StateDelta') {
    const written = asArray(payload?.body.delta).flatMap(
      (one) => changedFile(asRecord(one).path) ?? [],
    );
    if (written.length === 0) return undefined;
    const before =
      known()
        ?.facts?.find(({ label }) => label === FILES)
        ?.value.split(', ') ?? [];
    const files = [...before.filter((file) => !written.includes(file)), ...written];
    return { facts: { [FILES]: files.slice(-MAX_LISTED).join(', ') } };
  }
  if (type === 'ArtifactCreated') {
    const { id, titolo } = payload?.body ?? {};
    const artifact = {
      title: oneLine(asString(titolo) ?? 'Artifact'),
      url: api.url(['artifacts', String(id)]),
    };
    return { artifacts: [...(known()?.artifacts ?? []), artifact].slice(-MAX_LISTED) };
  }
  // The list has the tokens, but not always their cost.
  if (usage?.cost === undefined || usageOf(row.usageSessione)?.cost !== undefined) return undefined;
  const total = known()?.usage;
  return { usage: { ...(total ?? usage), cost: (total?.cost ?? 0) + usage.cost } };
}
