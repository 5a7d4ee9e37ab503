import type { Step } from '@/lib/model/decoder';
import { asRecord, asString } from '@/lib/model/json';
import { oneLine, parseJson } from '@/lib/model/text';
import { TARGET_KEYS } from '@/lib/protocol/relay';

/** A tool and what it acts on, in one line. */
export function describeCall({ label, text }: Pick<Step, 'label' | 'text'>): string {
  const input = asRecord(parseJson(text ?? ''));
  const target = TARGET_KEYS.map((key) => asString(input[key])).find(Boolean);
  return oneLine(target ? `${label}: ${target}` : `${label}`);
}
