import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';

/** One session event. A CUSTOM event goes by its own name, and its value is the body. */
export interface TalosEvent {
  type: string;
  body: JsonRecord;
  custom: boolean;
  /** Absent on events that TALOS never records. */
  seq?: number;
}

export type Kind = Exclude<AgentRequest['kind'], 'tool-result'>;

export const END_OF_REPLAY = 'talos.fine-rigiocata';

export function readEvent(json: unknown): TalosEvent | undefined {
  const fields = asRecord(json);
  const type = asString(fields.type);
  if (type === undefined) return undefined;
  const seq = asNumber(fields._sequenza);
  if (type !== 'CUSTOM' && type !== 'Custom') {
    return { type: type.includes('_') ? pascalCase(type) : type, body: fields, custom: false, seq };
  }
  return { type: asString(fields.name) ?? type, body: asRecord(fields.value), custom: true, seq };
}

/** The reference prints `RunStarted`, while AG-UI's own wire name is `RUN_STARTED`. */
function pascalCase(type: string): string {
  return type.toLowerCase().replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
}
