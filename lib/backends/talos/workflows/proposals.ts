import type { Delivery } from '@/lib/model/delivery';
import { hash } from '@/lib/model/hash';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { problemOf } from '@/lib/stream/server-error';
import type { TalosApi } from '../api';
import type { Post } from '../post';

export function proposalPath({ workflowId, version }: JsonRecord): string[] {
  return ['workflows', String(workflowId), 'versions', String(version)];
}

/** The highest version of each workflow that has no run. */
export function waitingProposals(proposals: JsonRecord[], runs: JsonRecord[]): JsonRecord[] {
  const oldestFirst = proposals.toSorted((a, b) => Number(a.version) - Number(b.version));
  const latest = new Map(oldestFirst.map((item) => [item.workflowId, item]));
  for (const { workflowId } of runs) latest.delete(workflowId);
  return [...latest.values()];
}

/**
 * TALOS drops a command whose id it has seen, and a start with a new id starts a second run. So the
 * id is derived, in the form of a version 4 UUID, and is the same for every retry by any worker.
 */
function commandId(action: string, { workflowId, version, definitionHash }: JsonRecord): string {
  const digits = hash(JSON.stringify([action, workflowId, version, definitionHash]));
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}

export async function startProposal(
  api: TalosApi,
  post: Post,
  { sessionId, wire }: AgentRequest,
): Promise<Delivery> {
  const proposal = asRecord(wire);
  const { workflowId, definitionHash } = proposal;
  const path = proposalPath(proposal);
  const send = async (action: string): Promise<Delivery> => {
    const body = { commandId: commandId(action, proposal), definitionHash };
    return (await post(sessionId, [...path, action], body)).delivery;
  };

  const approval = proposal.status === 'approved' ? undefined : await send('approve');
  try {
    // Its reply may have been lost, or someone may have approved it in TALOS.
    if (approval && approval.result !== 'accepted' && (await api.read(path)).status !== 'approved')
      return approval.result === 'unknown' ? { ...approval, result: 'refused' } : approval;
    const runs = await api.readPages(['sessions', sessionId, 'workflows']);
    if (runs.some((run) => run.workflowId === workflowId))
      return {
        result: 'already-settled',
        resolution: 'allowed',
        message: 'It has been started already.',
      };
  } catch (error) {
    return { result: 'refused', message: `It was not started. ${problemOf(error).message}` };
  }
  const start = await send('start');
  const isRefused = start.result === 'refused' || start.result === 'not-sent';
  return isRefused
    ? { result: 'refused', message: `It is approved, but was not started. ${start.message}` }
    : start;
}
