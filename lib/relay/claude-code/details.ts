import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import type { SessionInfo, Usage } from '@/lib/model/session';
import { titleAfterPrompt } from '@/lib/model/session-title';
import type { RecordEvent } from '@/lib/records/record';
import { countLines } from '../core/session-summary';
import type { HookInput } from './hook-message';

export type Details = Pick<SessionInfo, 'title' | 'model' | 'context' | 'lines' | 'usage'>;

function sum(records: JsonRecord[], ...keys: string[]): number {
  return records.reduce(
    (total, record) => keys.reduce((part, key) => part + (asNumber(record[key]) ?? 0), total),
    0,
  );
}

/** What a session's row shows, as its transcript and its hooks tell it. */
export class SessionDetails {
  private readonly titles: { custom?: string; generated?: string; prompt?: string } = {};
  private model?: string;
  private used?: number;
  private size?: number;
  /** Absent while some rows are unread, since a total would then be too small. */
  private totals?: { usage: Usage; lines: { added: number; removed: number } };

  get hasTotals(): boolean {
    return this.totals !== undefined;
  }

  get current(): Details {
    const { custom, generated, prompt } = this.titles;
    const { model, used, size, totals } = this;
    const context = used === undefined ? undefined : { used, size };
    const isEmpty = totals?.usage.input === 0;
    return { title: custom || generated || prompt, model, context, ...(isEmpty ? {} : totals) };
  }

  startAtZero(): void {
    this.totals = { usage: { input: 0, output: 0 }, lines: { added: 0, removed: 0 } };
  }

  onName(name: string, source: string | undefined): void {
    if (source !== 'derived') this.titles[source === 'user' ? 'custom' : 'generated'] = name;
  }

  onPrompt(prompt: string): void {
    this.titles.prompt = titleAfterPrompt(this.titles.prompt, prompt);
  }

  onHook(input: HookInput): void {
    this.size = input.context_window?.context_window_size ?? this.size;
  }

  onCost(cost: number): void {
    if (this.totals) this.totals.usage = { ...this.totals.usage, cost };
  }

  onChanges(changes: FileChange[]): void {
    if (this.totals) this.totals.lines = countLines(changes, this.totals.lines);
  }

  onRow(row: JsonRecord, events: RecordEvent[]): void {
    this.titles.custom = asString(row.customTitle) ?? this.titles.custom;
    this.titles.generated = asString(row.aiTitle) ?? this.titles.generated;
    if (row.type === 'cost-state') this.onSavedTotals(row);
    if (row.subtype === 'compact_boundary')
      this.used = asNumber(asRecord(row.compactMetadata).postTokens);
    for (const { type, steps, usage } of events) {
      if (type === 'prompt') this.onPrompt(steps?.[0]?.text ?? '');
      if (usage) this.onReply(asString(asRecord(row.message).model), usage);
    }
  }

  private onReply(model: string | undefined, { input, output }: Usage): void {
    // Claude Code writes some messages itself, as if the model had.
    if (model === '<synthetic>') return;
    this.model = model;
    this.used = input + output;
    if (!this.totals) return;
    const { usage } = this.totals;
    this.totals.usage = { ...usage, input: usage.input + input, output: usage.output + output };
  }

  /** Claude Code saves its totals when it quits, and goes on from them when it is resumed. */
  private onSavedTotals(row: JsonRecord): void {
    const models = Object.values(asRecord(row.modelUsage)).map(asRecord);
    this.totals = {
      usage: {
        input: sum(models, 'inputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'),
        output: sum(models, 'outputTokens'),
        cost: asNumber(row.totalCostUSD),
      },
      lines: { added: sum([row], 'totalLinesAdded'), removed: sum([row], 'totalLinesRemoved') },
    };
  }
}
