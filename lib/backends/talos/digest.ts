import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { oneLine, parseJson, tail } from '@/lib/model/text';
import type { Kind, TalosEvent } from './events/event';
import { changedFile, summarise } from './events/summaries';

const SAID_KEPT = 600;
const ARGUMENTS_KEPT = 2_000;
const LIST_KEPT = 20;

/** What a session's events add up to. Plain and small, because it is saved with the cursor. */
export interface Digest {
  /** The last recorded event taken in. */
  seq: number;
  heardAt?: number;
  inTurn?: boolean;
  stopped?: boolean;
  retrying?: boolean;
  redirecting?: boolean;
  project?: string;
  branch?: string;
  said?: string;
  /** The list's time for the last message when `said` was known to be current. */
  saidAt?: unknown;
  activity?: string;
  /** The tool call under way, with the start of its arguments. */
  call?: { id: unknown; tool: string; args: string };
  cost?: number;
  turnUsage?: JsonRecord;
  queue?: { id: string; text: string; own: boolean }[];
  queuePaused?: boolean;
  files?: string[];
  artifacts?: { id: string; title: string }[];
  /** The latest news under each heading. */
  facts?: Record<string, string>;
  /** By kind, the sequence of the latest request, so that it can be read again. */
  askedSeq?: Partial<Record<Kind, number>>;
  /** The latest approval that TALOS marked as safe to answer away from its card. */
  vouchedFor?: string;
}

const HEADINGS = new Map([
  ['RunRedirectRequested', 'Redirect'],
  ['RunRedirectApplied', 'Redirect'],
  ['RunRedirectCancelled', 'Redirect'],
  ['RunRedirectFailed', 'Redirect'],
  ['ComandoUtenteIniziato', 'Your command'],
  ['ComandoUtenteFinito', 'Your command'],
  ['HookInvoked', 'Last hook'],
  ['RuntimeFallback', 'Provider'],
  ['cambio-fornitore', 'Provider'],
  ['talos.compattazione', 'Compaction'],
  ['talos.processo-sfondo', 'Background'],
  ['talos.impostazioni-sessione', 'Settings'],
  ['talos.richiesta-piano-fallita', 'Settings'],
  ['talos.journal-riparato', 'Journal'],
]);

export function absorb(digest: Digest, event: TalosEvent): void {
  const { type, body } = event;
  switch (type) {
    case 'TextMessageContent':
      digest.said = (digest.said ?? '') + (asString(body.delta) ?? '');
      if (digest.said.length > SAID_KEPT * 4) digest.said = tail(digest.said, SAID_KEPT + 1);
      return;
    case 'ToolCallArgs':
      if (digest.call && digest.call.id === body.toolCallId) {
        digest.call.args = (digest.call.args + (asString(body.delta) ?? '')).slice(
          0,
          ARGUMENTS_KEPT,
        );
      }
      return;
    case 'RunStarted': {
      const context = asRecord(body.contesto);
      digest.project = asString(context.progetto) ?? digest.project;
      digest.branch = asString(context.branch) ?? digest.branch;
      Object.assign(digest, { inTurn: true, stopped: false, redirecting: false });
      delete digest.facts?.Ended;
      doing(digest, 'waiting for the model');
      return;
    }
    case 'RunFinished':
      digest.said = tail(asString(asRecord(body.result).detto) || digest.said || '', SAID_KEPT);
      digest.inTurn = false;
      doing(digest, undefined);
      return;
    case 'RunError':
      digest.stopped = body.code === 'fermato';
      digest.inTurn = false;
      if (!digest.stopped) report(digest, 'Ended', asString(body.message) ?? 'With an error');
      doing(digest, undefined);
      return;
    case 'TextMessageStart':
      digest.said = '';
      doing(digest, 'writing');
      return;
    case 'ReasoningMessageStart':
      doing(digest, 'thinking');
      return;
    case 'ToolCallStart':
      doing(digest, undefined);
      digest.call = {
        id: body.toolCallId,
        tool: asString(body.toolCallName) ?? 'a tool',
        args: '',
      };
      return;
    case 'ToolCallResult':
      if (digest.call?.id === body.toolCallId) doing(digest, 'waiting for the model');
      return;
    case 'talos.provider-retry':
      doing(
        digest,
        body.fase === 'fine' ? 'waiting for the model' : summarise(event).toLowerCase(),
      );
      digest.retrying = body.fase !== 'fine';
      return;
    case 'talos.compattazione':
      // It runs in the background, so a tool call under way stays in view.
      digest.activity = body.fase === 'inizio' ? 'compacting the conversation' : undefined;
      break;
    case 'consumo-fornitore': {
      const cost = asNumber(asRecord(body.usage).cost ?? body.costoDichiarato);
      if (cost !== undefined) digest.cost = (digest.cost ?? 0) + cost;
      return;
    }
    case 'talos.coda':
      absorbQueue(digest, body);
      return;
    case 'StateDelta':
      for (const operation of asArray(body.delta)) absorbChange(digest, asRecord(operation));
      return;
    case 'ArtifactCreated': {
      const artifact = {
        id: asString(body.id) ?? '',
        title: oneLine(asString(body.titolo) ?? 'Artifact'),
      };
      digest.artifacts = [...(digest.artifacts ?? []), artifact].slice(-LIST_KEPT);
      return;
    }
  }
  const heading = HEADINGS.get(type);
  if (heading) report(digest, heading, summarise(event));
  if (heading === 'Redirect') digest.redirecting = type === 'RunRedirectRequested';
}

export function absorbQueue(digest: Digest, { voci, inPausa }: JsonRecord): void {
  digest.queuePaused = inPausa === true;
  digest.queue = asArray(voci)
    .map(asRecord)
    .map(({ id, testo, origine }) => ({
      id: String(id),
      text: oneLine(asString(testo) ?? '', 300),
      own: !origine,
    }));
}

export function activityOf({ call, activity }: Digest): string | undefined {
  if (!call) return activity;
  const { comando, percorso } = asRecord(parseJson(call.args));
  const target = asString(comando ?? percorso);
  return oneLine(target ? `in ${call.tool}: ${target}` : `in ${call.tool}`);
}

export function lastSaid({ said }: Digest): string | undefined {
  return said ? tail(said, SAID_KEPT) : undefined;
}

function doing(digest: Digest, activity: string | undefined): void {
  digest.activity = activity;
  digest.call = undefined;
  digest.retrying = false;
}

function report(digest: Digest, heading: string, news: string): void {
  digest.facts = { ...digest.facts, [heading]: oneLine(news, 200) };
}

function absorbChange(digest: Digest, { path, value }: JsonRecord): void {
  if (path === '/usage') digest.turnUsage = asRecord(value);
  const file = changedFile(path);
  if (file)
    digest.files = [...(digest.files ?? []).filter((other) => other !== file), file].slice(
      -LIST_KEPT,
    );
}
