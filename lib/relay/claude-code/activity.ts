import type { Step } from '@/lib/model/decoder';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentEvent } from '../core/hub';
import type { ToolCalls } from './tool-calls';
import { TRANSCRIPT_LAG_MS, Transcript } from './transcript';

function messageStep(text: string): Step {
  return { kind: 'message', id: crypto.randomUUID(), action: 'whole', label: 'assistant', text };
}

/** What one agent or sub-agent says and calls between the hooks that start and end its turn. */
export class Activity {
  private readonly transcript?: Transcript;
  private lastText?: string;
  private endedAt = 0;
  private deferred?: { work(): void; timer: NodeJS.Timeout };

  /** `rootId` is the session that this agent's own sub-agents are listed under. */
  constructor(
    path: string | undefined,
    private readonly rootId: string,
    readonly calls: ToolCalls,
    private readonly publish: (event: AgentEvent) => void,
  ) {
    if (path) this.transcript = new Transcript(path, (row, time) => this.onRow(row, time));
  }

  read(): void {
    this.transcript?.read();
  }

  /** Does `work` once the transcript has caught up with the present, or at the next `catchUp`. */
  afterTranscript(work: () => void): void {
    this.deferred = { work, timer: setTimeout(() => this.catchUp(), TRANSCRIPT_LAG_MS) };
  }

  catchUp(): void {
    this.read();
    const { work, timer } = this.deferred ?? {};
    this.deferred = undefined;
    clearTimeout(timer);
    work?.();
  }

  close(): void {
    this.catchUp();
    this.transcript?.close();
  }

  /** The last message of a turn that ended at `time`, unless the transcript has told it. */
  lastMessage(text: string | undefined, time: number): Step[] {
    const isNew = text && text !== this.lastText;
    this.lastText = undefined;
    this.endedAt = time;
    return isNew ? [messageStep(text)] : [];
  }

  private onRow(row: JsonRecord, time: number): void {
    const started = row.type === 'call-started' && this.calls.onStart(row);
    if (started) this.publish({ ...started, type: 'call-started', time, raw: row });
    if (row.type !== 'assistant' && row.type !== 'user') return;
    for (const block of asArray(asRecord(row.message).content).map(asRecord)) {
      const event = this.describe(block, row, time);
      if (event) this.publish({ ...event, type: String(block.type), time, raw: block });
    }
  }

  private describe(
    block: JsonRecord,
    row: JsonRecord,
    time: number,
  ): Omit<AgentEvent, 'type'> | undefined {
    if (block.type === 'tool_use') return this.calls.onUse(block);
    if (block.type === 'tool_result')
      return this.calls.onResult(block, row.toolUseResult, this.rootId);
    // An error of the API is written down as if the model had said it.
    if (block.type !== 'text' || row.type === 'user' || row.isApiErrorMessage) return undefined;
    const text = asString(block.text)?.trim();
    if (!text || time <= this.endedAt) return undefined;
    this.lastText = text;
    return { family: 'text', summary: text, steps: [messageStep(text)] };
  }
}
