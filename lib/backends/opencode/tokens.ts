import type { ModelInfo, TokenUsageInfo } from '@opencode/client';
import { asNumber } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { claim, fieldsOf } from './fields';

function sum(...parts: unknown[]): number {
  return parts.reduce<number>((total, part) => total + (asNumber(part) ?? 0), 0);
}

/** Both versions count alike. Cached input and reasoning are tokens too. */
export function tokensOf(tokens: unknown): { input: number; output: number } {
  const { input, output, reasoning, cache } = claim<TokenUsageInfo>(tokens);
  const { read, write } = fieldsOf(cache);
  return { input: sum(input, read, write), output: sum(output, reasoning) };
}

/** What one model call leaves in the context. A call that failed counts no tokens, and says nothing. */
export function contextOf(tokens: unknown): SessionInfo['context'] {
  const { input, output } = tokensOf(tokens);
  return input > 0 ? { used: input + output } : undefined;
}

/** The size of a model's context, or 0 unless every provider of that model gives the same. */
export function contextSizeOf(
  models: { id?: unknown; limit?: unknown }[],
  model: string | undefined,
): number {
  const limits = models.filter(({ id }) => id === model).map(({ limit }) => limit);
  const sizes = new Set(limits.map((limit) => asNumber(claim<ModelInfo['limit']>(limit).context)));
  return (sizes.size === 1 && [...sizes][0]) || 0;
}
