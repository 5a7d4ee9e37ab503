import type { DriverContext, Read, StreamSpec, Update } from '@/lib/engine/driver';
import { reportCard } from '@/lib/engine/report';
import type { Delivery } from '@/lib/model/delivery';
import { asRecord, asString } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import type { TalosApi } from '../api';
import { TRUST_ID } from '../cards';
import type { TalosEvent } from '../events/event';
import type { Post } from '../post';
import { flaggedKinds, isRoot, isRunning, progressOf, type Row } from '../sessions/row';
import type { SessionList } from '../sessions/session-list';
import { isStreamed, PRIORITY } from '../sessions/streams';
import { attentionCard, proposalCard } from './cards';
import { proposalPath, startProposal, waitingProposals } from './proposals';
import { advanceRun, describeRun, isOver, type Run, readRun } from './runs';

/** No event tells of a proposal that was answered in TALOS, so the lists are read again. */
const LIST_AGAIN_MS = { inProgress: 3_000, other: 20_000 };

const streamKeyOf = (run: Run): string => `run ${run.id}`;
export const isWorkflowRequest = ({ id, nonBlocking }: AgentRequest): boolean =>
  nonBlocking === true && id !== TRUST_ID;

/** The workflow runs and proposals of a server's sessions. */
export class Workflows {
  /** By session, for those that have any. */
  readonly #runs = new Map<string, Run[]>();
  /** How often a start has been tried from here, which makes the lists out of date. */
  #starts = 0;

  constructor(
    private readonly context: DriverContext,
    private readonly api: TalosApi,
    private readonly list: SessionList,
  ) {}

  reads(): Read[] {
    const { list, context } = this;
    for (const id of this.#runs.keys()) if (!list.get(id)) this.#runs.delete(id);
    const busy = list.busy.map(({ row }) => row);
    const unowned = this.#unownedRuns(busy);
    const requests = context.requests().filter(isWorkflowRequest);
    const asking = requests.map(({ sessionId }) => sessionId);
    const inProgress = [
      ...context.watched(),
      ...requests.flatMap(({ sessionId, silent }) => (silent ? [] : sessionId)),
      ...[...this.#runs].flatMap(([id, runs]) => (runs.every(isOver) ? [] : id)),
    ];
    const named = [...inProgress, ...asking].flatMap((id) => list.get(id)?.row ?? []);
    const rows = new Set([...named, ...busy, ...(unowned ? list.rows : list.recent)]);
    return [...rows].filter(isRoot).map((row) => {
      const { sessionId: id } = row;
      const mayPropose = isRunning(row) && flaggedKinds(row).length === 0;
      const again = mayPropose || asking.includes(id) ? LIST_AGAIN_MS.other : undefined;
      // Runs are not saved with the revisions, so the next worker must not take them for read.
      const known = [this.#runs.has(id), this.#starts];
      return {
        kind: 'workflows',
        id,
        revision: [isRunning(row) || progressOf(row), unowned, ...known].join(' '),
        maxAgeMs: inProgress.includes(id) ? LIST_AGAIN_MS.inProgress : again,
      };
    });
  }

  start(post: Post, proposal: AgentRequest): Promise<Delivery> {
    return startProposal(this.api, post, proposal).finally(() => this.#starts++);
  }

  /** For when an event hints that a session's lists have changed. */
  readNow(sessionId: string): Update {
    return { reads: [{ kind: 'changed workflows', id: sessionId }] };
  }

  streams(): StreamSpec[] {
    const { api, context, list } = this;
    const specs: StreamSpec[] = [];
    for (const [sessionId, runs] of this.#runs) {
      const isIdle = !isRunning(list.get(sessionId)?.row ?? { sessionId });
      // The engine takes any stream of a session's to bring that session's own events.
      if (!isIdle && !isStreamed(context, sessionId)) continue;
      for (const run of runs.filter(({ status }) => status === 'running')) {
        const key = streamKeyOf(run);
        specs.push({
          key,
          origin: api.origin,
          sessionId,
          priority: isIdle && specs.length === 0 ? PRIORITY.firstRun : PRIORITY.otherRuns,
          subscribe: (listener) =>
            api.subscribe(['sessions', sessionId, 'workflows', run.id], listener),
          onOpen: () => this.onFrame(sessionId, key),
        });
      }
    }
    return specs;
  }

  /** Without a frame, the stream has just opened. */
  onFrame(sessionId: string, streamKey?: string, frame?: TalosEvent): Update {
    const run = this.#runs.get(sessionId)?.find((one) => streamKeyOf(one) === streamKey);
    if (run) advanceRun(run, frame?.type, frame?.body ?? {});
    const hint = run?.status === 'needs_attention' ? this.readNow(sessionId) : {};
    return { ...this.#describe(sessionId), ...hint };
  }

  /** The runs whose steps are at work while we do not know whose they are. */
  #unownedRuns(busy: Row[]): string {
    const owned = [...this.#runs.values()].flat().map(({ id }) => id);
    const ids = busy
      .filter(isRunning)
      .flatMap((row) => asString(asRecord(row.passoWorkflow).runId) ?? []);
    return [...new Set(ids)]
      .filter((id) => !owned.includes(id))
      .sort()
      .join();
  }

  /** `asked` are the requests whose ending should be explained, if they no longer wait. */
  async read(sessionId: string, asked = this.context.requests(sessionId)): Promise<Update> {
    const { api } = this;
    const before = (this.#runs.get(sessionId) ?? []).map((run) => ({ run, updates: run.updates }));
    // In this order, a proposal that is started meanwhile never looks as if it waited.
    const proposals = await api.readPages(['sessions', sessionId, 'workflow-proposals']);
    const items = await api.readPages(['sessions', sessionId, 'workflows']);
    const runs = items.map(readRun).map((listed) => {
      const known = before.find(({ run }) => run.id === listed.id);
      // A frame that came meanwhile knows better than the list does.
      return known && known.run.updates > known.updates ? known.run : listed;
    });
    if (runs.length + before.length > 0) this.#runs.set(sessionId, runs);

    const cards = runs
      .filter(({ status }) => status === 'needs_attention')
      .map((run) => attentionCard(sessionId, run));
    for (const item of waitingProposals(proposals, items)) {
      const content = await api.read(proposalPath(item)).catch(() => undefined);
      cards.push(proposalCard(sessionId, item, content));
    }
    const started = asked.filter(
      ({ wire }) => wire && items.some((run) => run.workflowId === asRecord(wire).workflowId),
    );
    return {
      ...this.#describe(sessionId),
      requests: cards.map(reportCard),
      covers: [{ sessionId, nonBlocking: true, except: [{ id: TRUST_ID }] }],
      settled: started
        .filter(isWorkflowRequest)
        .map(({ id }) => ({ sessionId, id, resolution: 'allowed' })),
    };
  }

  #describe(id: string): Update {
    const runs = this.list.get(id) && this.#runs.get(id);
    return runs ? { sessions: [{ id, workflowRuns: runs.map(describeRun) }] } : {};
  }
}
