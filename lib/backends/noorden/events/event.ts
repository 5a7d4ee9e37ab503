import { asArray, asNumber, asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import type { Usage } from '@/lib/model/session';
import { count, oneLine, parseJson } from '@/lib/model/text';

// The reference names few fields. Where it is silent, the likely spellings are all read.

export interface NoordenEvent {
  type: string;
  seq?: number;
  time?: number;
  fields: JsonRecord;
  frame: Frame;
}

/** Undefined if the frame is not JSON. Fields may be flat, or under `payload`. */
export function readEvent(frame: Frame, json = parseJson(frame.data)): NoordenEvent | undefined {
  if (json === undefined) return undefined;
  const outer = asRecord(json);
  const fields = { ...asRecord(outer.payload), ...outer };
  const seq = asNumber(fields.seq) ?? Number(asString(fields.seq ?? frame.id) || undefined);
  return {
    type: asString(fields.type) ?? frame.name ?? '',
    seq: Number.isSafeInteger(seq) ? seq : undefined,
    time: asTime(fields.createdAt ?? fields.processedAt ?? fields.timestamp),
    fields,
    frame,
  };
}

export function toolUseIdOf(fields: JsonRecord): string | undefined {
  return asString(fields.toolUseId ?? fields.mcpToolUseId);
}

export function toolNameOf({ name, serverName, mcpServerName }: JsonRecord): string {
  const server = asString(mcpServerName ?? serverName);
  return (asString(name) ?? 'a tool') + (server ? ` (${server})` : '');
}

export function permissionOf(fields: JsonRecord): unknown {
  return fields.requiresConfirmation === true
    ? 'ask'
    : (fields.evaluatedPermission ?? fields.evaluated_permission);
}

export function contentOf({ text, content, thinking }: JsonRecord): string {
  const blocks = asArray(content).flatMap((block) => asString(asRecord(block).text) ?? []);
  return asString(text ?? thinking ?? content) ?? blocks.join('\n');
}

export function usageOf(fields: JsonRecord): Usage | undefined {
  const usage = asRecord(fields.usage ?? fields.modelUsage);
  const input = asNumber(usage.inputTokens ?? usage.input_tokens);
  const output = asNumber(usage.outputTokens ?? usage.output_tokens);
  if (input === undefined && output === undefined) return undefined;
  return { input: input ?? 0, output: output ?? 0, cost: asNumber(usage.costUsd) };
}

/** `fatal` is undefined when the event does not say. */
export function errorOf(fields: JsonRecord): { message: string; fatal?: boolean } {
  const error = { ...fields, ...asRecord(fields.error) };
  const message = oneLine(asString(error.message ?? fields.error) ?? 'Unknown error', 300);
  const fatal = error.fatal ?? error.terminal;
  const recoverable = error.recoverable ?? error.retryable;
  if (typeof fatal === 'boolean') return { message, fatal };
  return { message, fatal: typeof recoverable === 'boolean' ? !recoverable : undefined };
}

export function mountingText({ files, skills }: JsonRecord): string {
  const total = asNumber(files);
  return `skills (${total === undefined ? asArray(skills).length : count(total, 'file')})`;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
