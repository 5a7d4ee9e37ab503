import type { Session, Usage } from '@/lib/model/session';

/** "950", "1.2K", "13K", "4.5M". The locale's own formats load too slowly for a popup. */
export function compact(amount: number): string {
  const [unit, suffix] = amount >= 999_500 ? [1e6, 'M'] : amount >= 1_000 ? [1e3, 'K'] : [1, ''];
  const scaled = amount / unit;
  return `${Number(scaled.toFixed(scaled < 10 ? 1 : 0))}${suffix}`;
}

/** The part of a model's id that tells it from others: "opus-4-5" of "anthropic/claude-opus-4-5-20251101". */
export function shortModel(id: string): string {
  return id.replace(/^.*\/(?=.)/, '').replace(/^claude-(?=.)|[-@]20\d\d-?\d\d-?\d\d\b/g, '');
}

export function costOf(usage: Usage | undefined): string | undefined {
  if (!usage?.cost) return undefined;
  return usage.cost < 0.01 ? '<$0.01' : `$${usage.cost.toFixed(usage.cost < 100 ? 2 : 0)}`;
}

export function tokensOf(usage: Usage | undefined): string | undefined {
  const tokens = usage ? usage.input + usage.output : 0;
  return tokens > 0 ? `${compact(tokens)} tokens` : undefined;
}

export interface ContextUse {
  /** Absent where the server does not tell the context's size, which is never guessed. */
  percent?: number;
  short: string;
  long: string;
}

export function contextOf({ context }: Session): ContextUse | undefined {
  if (!context?.used) return undefined;
  const used = compact(context.used);
  if (!context.size) return { short: used, long: `${used} tokens` };
  const percent = Math.round((100 * context.used) / context.size);
  return { percent, short: `${percent}%`, long: `${used} of ${compact(context.size)} tokens` };
}
