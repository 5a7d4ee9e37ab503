import type { Frame } from '@/lib/model/logged-event';
import type { Usage } from '@/lib/model/session';
import { oneLine, parseJson } from '@/lib/model/text';
import { type Fields, fieldsOf, listOf, numberOf, textOf, timeOf } from '../loose';

// The reference names few fields. Where it is silent, the likely spellings are all read.

export interface NoordenEvent {
  type: string;
  seq?: number;
  time?: number;
  fields: Fields;
  frame: Frame;
}

/** Undefined if the frame is not JSON. Fields may be flat, or under `payload`. */
export function readEvent(frame: Frame, json = parseJson(frame.data)): NoordenEvent | undefined {
  if (json === undefined) return undefined;
  const outer = fieldsOf(json);
  const fields = { ...fieldsOf(outer.payload), ...outer };
  const seq = numberOf(fields.seq) ?? Number(textOf(fields.seq ?? frame.id) || undefined);
  return {
    type: textOf(fields.type) ?? frame.name ?? '',
    seq: Number.isSafeInteger(seq) ? seq : undefined,
    time: timeOf(fields.createdAt ?? fields.processedAt ?? fields.timestamp),
    fields,
    frame,
  };
}

export function toolUseIdOf(fields: Fields): string | undefined {
  return textOf(fields.toolUseId ?? fields.mcpToolUseId);
}

export function toolNameOf({ name, serverName, mcpServerName }: Fields): string {
  const server = textOf(mcpServerName ?? serverName);
  return (textOf(name) ?? 'a tool') + (server ? ` (${server})` : '');
}

export function permissionOf(fields: Fields): unknown {
  return fields.requiresConfirmation === true
    ? 'ask'
    : (fields.evaluatedPermission ?? fields.evaluated_permission);
}

export function contentOf({ text, content, thinking }: Fields): string {
  const blocks = listOf(content).flatMap((block) => textOf(fieldsOf(block).text) ?? []);
  return textOf(text ?? thinking ?? content) ?? blocks.join('\n');
}

export function usageOf(fields: Fields): Usage | undefined {
  const usage = fieldsOf(fields.usage ?? fields.modelUsage);
  const input = numberOf(usage.inputTokens ?? usage.input_tokens);
  const output = numberOf(usage.outputTokens ?? usage.output_tokens);
  if (input === undefined && output === undefined) return undefined;
  return { input: input ?? 0, output: output ?? 0, cost: numberOf(usage.costUsd) };
}

/** `fatal` is undefined when the event does not say. */
export function errorOf(fields: Fields): { message: string; fatal?: boolean } {
  const error = { ...fields, ...fieldsOf(fields.error) };
  const message = oneLine(textOf(error.message ?? fields.error) ?? 'Unknown error', 300);
  const fatal = error.fatal ?? error.terminal;
  const recoverable = error.recoverable ?? error.retryable;
  if (typeof fatal === 'boolean') return { message, fatal };
  return { message, fatal: typeof recoverable === 'boolean' ? !recoverable : undefined };
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
