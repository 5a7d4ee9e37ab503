import { asNumber, asString, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { type CommandRun, overwritten, type TurnWork, turnWork } from '@/lib/model/turn-work';
import { fieldsOf, itemsOf } from './fields';
import type { Message } from './message';

/** How one version of OpenCode gives out its record. */
export interface SessionRecord {
  directory: string;
  /** Latest first. A deleted session has none. */
  messages(sessionId: string): AsyncIterable<Message>;
  /** True if `message` began a turn, given the message that came just before it. */
  beginsTurn(message: Message, before: Message): boolean;
  /** The patches in the result of a tool that edits. */
  patchesIn(result: JsonRecord): FileChange[];
  /** The server's comparison of the folder before and after a turn, as `{ file, patch }` entries. */
  comparison(turn: Message[]): Promise<unknown>;
}

interface Call {
  tool: unknown;
  input: JsonRecord;
  result: JsonRecord;
  /** The start of what the model was told. */
  output: string;
  succeeded: boolean;
  endedAt: number;
}

const NEVER_RAN =
  /^The user (rejected|dismissed|has specified a rule)|^Permission (denied|rejected)/i;

export function createdAt({ info }: Message): number {
  return asNumber(fieldsOf(info.time).created) ?? 0;
}

function callsIn({ parts }: Message): Call[] {
  return parts
    .filter(({ type }) => type === 'tool')
    .map(({ tool, name, state, time }) => {
      const { input, metadata, structured, content, error, status, ...rest } = fieldsOf(state);
      return {
        tool: tool ?? name,
        input: fieldsOf(input),
        result: fieldsOf(metadata ?? structured),
        output: asString(fieldsOf(error).message ?? error ?? itemsOf(content)[0]?.text) ?? '',
        succeeded: status === 'completed',
        endedAt: asNumber(fieldsOf(rest.time).end ?? fieldsOf(time).completed) ?? Number.MAX_VALUE,
      };
    });
}

/** A stop, a failure or a refusal ends a turn in the middle of a step. */
export function wasCutShort(message: Message): boolean {
  return Boolean(message.info.error) || callsIn(message).some(wasRefused);
}

function wasRefused({ succeeded, output }: Call): boolean {
  return !succeeded && NEVER_RAN.test(output);
}

async function lastTurn(record: SessionRecord, sessionId: string): Promise<Message[]> {
  const turn: Message[] = [];
  for await (const message of record.messages(sessionId)) {
    if (turn[0] && record.beginsTurn(turn[0], message)) break;
    turn.unshift(message);
  }
  return turn;
}

/** A turn's calls and its sub-agents', in the order that they ended. */
async function allCalls(record: SessionRecord, turn: Message[]): Promise<Call[]> {
  const since = turn[0] ? createdAt(turn[0]) : 0;
  const calls = turn.flatMap(callsIn);
  const read = new Set<string>();
  // The loop also visits the calls that it appends, and so finds sub-agents at any depth.
  for (const { result } of calls) {
    const child = asString(result.sessionID ?? result.sessionId);
    if (!child || read.has(child)) continue;
    read.add(child);
    for await (const message of record.messages(child)) {
      if (createdAt(message) < since) break;
      calls.push(...callsIn(message));
    }
  }
  return calls.sort((a, b) => a.endedAt - b.endedAt);
}

function commandOf(call: Call): CommandRun[] {
  const { tool, input, result, succeeded } = call;
  const command = tool === 'bash' || tool === 'shell' ? asString(input.command) : undefined;
  return command && !wasRefused(call)
    ? [{ command, failed: !succeeded || Boolean(result.exit) }]
    : [];
}

function slashed(path: string): string {
  return path.replaceAll('\\', '/');
}

/** One name for each file, however the model spelled it. */
function nameIn(directory: string, path: string): string {
  const prefix = `${slashed(directory)}/`;
  return slashed(path).startsWith(prefix)
    ? slashed(path).slice(prefix.length)
    : path.replace(/^\.\//, '');
}

/**
 * `write` records no earlier text, so the server's comparison supplies the diff of a file that it
 * overwrote. Only those files are taken from it, since it also holds what others did in the folder.
 */
async function changesOf(
  record: SessionRecord,
  turn: Message[],
  calls: Call[],
): Promise<FileChange[]> {
  const { directory } = record;
  const replaced = new Set<string>();
  const changes = calls.flatMap(({ tool, input, result, output }): FileChange[] => {
    const patches = record.patchesIn(result);
    const [named, after] = [asString(result.filepath ?? input.path), asString(input.content)];
    if (tool !== 'write' || patches.length > 0 || !named || after === undefined)
      return patches.map((patch) => ({ ...patch, path: nameIn(directory, patch.path) }));
    const path = nameIn(directory, named);
    if (result.exists === false || output.startsWith('Created'))
      return [{ type: 'change', path, before: null, after }];
    replaced.add(path);
    return [overwritten(path, after)];
  });
  if (replaced.size === 0) return changes;

  // The comparison names a file from the repository's root, which may lie above the directory.
  const compared = itemsOf(await record.comparison(turn)).sort(
    (a, b) => String(b.file).length - String(a.file).length,
  );
  const whole = new Map<string, FileChange>();
  for (const path of replaced) {
    const found = compared.find(({ file }) => slashed(`${directory}/${path}`).endsWith(`/${file}`));
    const patch = asString(found?.patch);
    const action = found?.status === 'added' ? 'create' : undefined;
    if (patch) whole.set(path, { type: 'patch', path, patch, action });
  }
  return [...new Set(changes.map((change) => whole.get(change.path) ?? change))];
}

/** What a session's latest turn did, by the tool calls in its messages. */
export async function readWork(record: SessionRecord, sessionId: string): Promise<TurnWork> {
  const turn = await lastTurn(record, sessionId);
  const calls = await allCalls(record, turn);
  const done = calls.filter(({ succeeded }) => succeeded);
  return turnWork(await changesOf(record, turn, done), calls.flatMap(commandOf));
}
