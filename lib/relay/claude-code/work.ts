// What a turn did, from the transcripts of the main agent and of the sub-agents that it started.

import type { Step } from '@/lib/model/decoder';
import { asRecord, asString } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import { type CommandRun, overwritten, type TurnWork, turnWork } from '@/lib/model/turn-work';
import { ClaudeTranslator } from '@/lib/records/claude-code/translator';
import type { RecordEvent } from '@/lib/records/record';
import { sizeOf } from '../core/jsonl-follower';
import { readRecordPage } from '../core/record-pages';
import { namedFrom } from '../core/workspace';
import { subAgentTranscript } from './transcript';

interface Call extends Pick<Step, 'label' | 'text' | 'failed' | 'denied' | 'childSessionId'> {
  changes?: FileChange[];
  /** Absent for a call that has no result. */
  endedAt?: number;
}

async function* eventsLatestFirst(path: string): AsyncGenerator<RecordEvent> {
  let before: number | undefined;
  while (before !== 0) {
    // With an empty root id, a sub-agent's session id is `/<agent id>`.
    const page = await readRecordPage(path, new ClaudeTranslator(''), { after: 0, before });
    yield* page.entries.flatMap(({ event }) => event ?? []).reverse();
    before = page.from;
  }
}

/** Whether a turn only carries on the one before, given the events on each side of its start. */
function carriesOn(before: RecordEvent, after: RecordEvent | undefined): boolean {
  if (after?.type === 'prompt' || after?.type === 'shell') return false;
  return after?.type === 'agent-message' || before.type === 'task-notification';
}

/** The calls since the person's prompt that led to a turn, oldest first. */
async function readCalls(path: string, turnId?: string): Promise<Call[]> {
  const calls = new Map<string | undefined, Call>();
  let isFound = turnId === undefined;
  let [next, afterNext]: (RecordEvent | undefined)[] = [];
  for await (const event of eventsLatestFirst(path)) {
    if (turnId && isFound && next?.type === 'turn-start' && !carriesOn(event, afterNext)) break;
    [next, afterNext] = [event, next];
    const { type, steps: [step] = [], changes, time } = event;
    if (type === 'turn-start') isFound ||= step?.id === turnId;
    if (type === 'turn-start' && !isFound) calls.clear();
    if (step?.kind !== 'tool') continue;
    const { label, text, failed, denied, childSessionId } = step;
    const told = step.action === 'start' ? { label, text } : { failed, denied, childSessionId };
    const result = type === 'tool_result' ? { changes, endedAt: time } : {};
    const later = calls.get(step.id);
    calls.delete(step.id);
    calls.set(step.id, { ...later, ...told, ...result, ...(later?.failed && { failed: true }) });
  }
  return isFound ? [...calls.values()].reverse() : [];
}

/** In a run without a terminal, a sub-agent's transcript holds only what its calls asked for. */
function changesOf({ label, text, changes, failed, endedAt }: Call): FileChange[] {
  if (changes) return changes;
  const input = asRecord(parseJson(text ?? ''));
  const path = asString(input.file_path ?? input.notebook_path);
  if (!path || failed || endedAt === undefined) return [];
  if (label === 'Write') return [overwritten(path, asString(input.content) ?? '')];
  if (label !== 'Edit' && label !== 'NotebookEdit') return [];
  const after = asString(input.new_string ?? input.new_source) ?? '';
  const before = asString(input.old_string) ?? '';
  return [{ type: 'change', path, before, after, isExcerpt: true }];
}

function commandOf({ label, text, failed = false }: Call): CommandRun[] {
  const isShell = label === 'Bash' || label === 'PowerShell';
  const command = isShell && asString(asRecord(parseJson(text ?? '')).command);
  return command ? [{ command, failed }] : [];
}

export async function readWork(
  transcript: string,
  turnId: string,
  folder: string,
): Promise<TurnWork | undefined> {
  if (sizeOf(transcript) === 0) return undefined;
  const calls = await readCalls(transcript, turnId);
  const read = new Set<string>();
  // The loop also visits the calls that it appends, and so finds sub-agents at any depth.
  for (const { childSessionId } of calls) {
    const agentId = /^\/([\w-]+)$/.exec(childSessionId ?? '')?.[1];
    if (!agentId || read.has(agentId)) continue;
    read.add(agentId);
    calls.push(...(await readCalls(subAgentTranscript(transcript, agentId))));
  }
  const ran = calls
    .filter(({ denied }) => !denied)
    .sort((a, b) => (a.endedAt ?? Number.MAX_VALUE) - (b.endedAt ?? Number.MAX_VALUE));
  return turnWork(namedFrom(folder, ran.flatMap(changesOf)), ran.flatMap(commandOf));
}
