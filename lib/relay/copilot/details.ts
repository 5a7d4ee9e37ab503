import { readFileSync } from 'node:fs';
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { asNumber, asRecord, asString } from '@/lib/model/json';
import type { RelaySession } from '@/lib/protocol/relay';
import type { Row } from '@/lib/records/copilot/row';

/** What a row says about its session's line on the board. */
export function detailsIn({ type, data }: Row): Omit<RelaySession, 'id'> | undefined {
  switch (type) {
    case 'session.start':
    case 'session.resume':
    case 'session.model_change':
      return { model: asString(data.newModel ?? data.selectedModel) };
    case 'session.mode_changed':
      return { facts: { Mode: asString(data.newMode) } };
    case 'session.usage_record': {
      const { model, inputTokens, maxPromptTokens, interactionType } = asRecord(data.usage);
      const used = asNumber(inputTokens);
      // A side call, as for a summary, has a context of its own.
      if (used === undefined || !/agent$/.test(String(interactionType))) return undefined;
      return { model: asString(model), context: { used, size: asNumber(maxPromptTokens) } };
    }
    case 'session.compaction_complete': {
      const used = asNumber(data.postCompactionTokens);
      return used ? { context: { used, size: asNumber(data.tokenLimit) } } : undefined;
    }
    default:
      return undefined;
  }
}

/** A session's folder and name. Nothing while its `workspace.yaml` is missing or half written. */
export function readWorkspace(path: string): { cwd?: string; name?: string } {
  try {
    const { cwd, name } = asRecord(load(readFileSync(path, 'utf8'), { schema: FAILSAFE_SCHEMA }));
    return { cwd: asString(cwd), name: asString(name) };
  } catch {
    return {};
  }
}
