import type { AgentRequest } from '@/lib/model/request';
import { scanCommand } from './scan';

/**
 * What a request's commands could destroy, a short phrase each. This is a hint: an empty list
 * does not mean that they are safe.
 */
export function dangersOf({ details }: Pick<AgentRequest, 'details'>): string[] {
  const commands = details.flatMap((it) => ('text' in it && it.isCommand ? it.text : []));
  return [...new Set(commands.flatMap((text) => [...scanCommand(text).dangers]))];
}
