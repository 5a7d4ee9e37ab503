import { asNumber, asRecord, asString } from '@/lib/model/json';
import type { SessionInfo, Usage } from '@/lib/model/session';
import type { TalosEvent } from './event';

/** The events whose summary is worth a line beside their session, and the label of that line. */
const FACT_LABELS = new Map([
  ['RunRedirectRequested', 'Redirect'],
  ['RunRedirectApplied', 'Redirect'],
  ['RunRedirectCancelled', 'Redirect'],
  ['RunRedirectFailed', 'Redirect'],
  ['ComandoUtenteIniziato', 'Your command'],
  ['ComandoUtenteFinito', 'Your command'],
  ['HookInvoked', 'Last hook'],
  ['RuntimeFallback', 'Provider'],
  ['cambio-fornitore', 'Provider'],
  ['talos.compattazione', 'Compaction'],
  ['talos.processo-sfondo', 'Background'],
  ['talos.impostazioni-sessione', 'Settings'],
  ['talos.richiesta-piano-fallita', 'Settings'],
  ['talos.journal-riparato', 'Journal'],
]);

export function usageOf(value: unknown): Usage | undefined {
  const { prompt_tokens: input, completion_tokens: output, cost } = asRecord(value);
  if (typeof input !== 'number') return undefined;
  return { input, output: asNumber(output) ?? 0, cost: asNumber(cost) };
}

export function sessionInfoOf(
  { type, body }: TalosEvent,
  summary: string,
): SessionInfo | undefined {
  if (type === 'RunStarted') {
    const { progetto, branch } = asRecord(body.contesto);
    return { project: asString(progetto), branch: asString(branch) };
  }
  if (type === 'RunFinished') {
    const text = asString(asRecord(body.result).detto);
    return text ? { lastMessage: text } : undefined;
  }
  if (type === 'RunError' && body.code === 'in-pausa') return { state: 'paused' };
  const call = type === 'consumo-fornitore' ? usageOf(body.usage) : undefined;
  if (call) return { context: { used: call.input + call.output } };
  const label = FACT_LABELS.get(type);
  const used = type === 'talos.compattazione' ? asNumber(body.tokenDopo) : undefined;
  return label ? { facts: { [label]: summary }, context: used ? { used } : undefined } : undefined;
}
