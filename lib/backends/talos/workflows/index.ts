import type { DriverContext, EventContext, Read, StreamSpec, Update } from '@/lib/engine/driver';
import { asArray, asRecord, asString } from '@/lib/model/json';
import { ignoreNotFound, type TalosApi } from '../api';
import type { TalosEvent } from '../events/event';
import { isRunning, progressOf, type Row } from '../sessions/row';
import type { SessionList } from '../sessions/session-list';
import { isStreamed, PRIORITY } from '../sessions/streams';
import { advanceRun, describeRun, isOver, type Run, readRun } from './runs';

const LIST_AGAIN_MS = { inProgress: 3_000, running: 10_000 };
/** No route lists all runs, so idle sessions older than these are not asked. */
const RECENT_SESSIONS = 20;

const streamKeyOf = (run: Run): string => `run ${run.id}`;
const canOwn = (row: Row): boolean => !row.padreId && !row.passoWorkflow;

/** The workflow runs of a server's sessions. */
export class Workflows {
  /** By session, for those that have any. */
  readonly #runs = new Map<string, Run[]>();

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
    const named = [...context.watched(), ...this.#runs.keys()].flatMap(
      (id) => list.get(id)?.row ?? [],
    );
    const recent = list.rows.filter(canOwn).slice(0, unowned ? undefined : RECENT_SESSIONS);
    return [...new Set([...named, ...busy, ...recent])].filter(canOwn).map((row) => {
      const { sessionId: id } = row;
      const inProgress =
        context.watched().includes(id) || this.#runs.get(id)?.some((run) => !isOver(run));
      const again = isRunning(row) ? LIST_AGAIN_MS.running : undefined;
      return {
        key: `workflows ${id}`,
        revision: `${isRunning(row) || progressOf(row)} ${unowned} ${this.#runs.has(id)}`,
        maxAgeMs: inProgress ? LIST_AGAIN_MS.inProgress : again,
        run: () => this.#read(id),
      };
    });
  }

  streams(): StreamSpec[] {
    const { api, context, list } = this;
    // The engine takes any stream of a session's to bring that session's own events.
    const mayStream = (id: string): boolean => {
      const row = list.get(id)?.row;
      return (row !== undefined && !isRunning(row)) || isStreamed(context, id);
    };
    return [...this.#runs]
      .filter(([sessionId]) => mayStream(sessionId))
      .flatMap(([sessionId, runs]) =>
        runs.filter(({ status }) => status === 'running').map((run) => ({ sessionId, run })),
      )
      .map(({ sessionId, run }, index) => ({
        key: streamKeyOf(run),
        origin: api.origin,
        sessionId,
        priority: index === 0 ? PRIORITY.firstRun : PRIORITY.otherRuns,
        subscribe: (listener) =>
          api.subscribe(['sessions', sessionId, 'workflows', run.id], listener),
        onOpen: () =>
          this.onFrame({ type: 'open', body: {}, custom: false }, sessionId, streamKeyOf(run)),
      }));
  }

  onFrame(
    { type, body }: TalosEvent,
    sessionId: string,
    streamKey: EventContext['streamKey'],
  ): Update {
    const run = this.#runs.get(sessionId)?.find((one) => streamKeyOf(one) === streamKey);
    if (run) advanceRun(run, type, body);
    return this.#describe(sessionId);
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

  async #read(sessionId: string): Promise<Update> {
    const before = (this.#runs.get(sessionId) ?? []).map((run) => ({ run, updates: run.updates }));
    const reply = await this.api.read(['sessions', sessionId, 'workflows']).catch(ignoreNotFound);
    const runs = asArray(reply?.items).map((item) => {
      const listed = readRun(asRecord(item));
      const known = before.find(({ run }) => run.id === listed.id);
      // A frame that came meanwhile knows better than the list does.
      return known && known.run.updates > known.updates ? known.run : listed;
    });
    if (runs.length + before.length === 0) return {};
    this.#runs.set(sessionId, runs);
    return this.#describe(sessionId);
  }

  #describe(id: string): Update {
    const runs = this.list.get(id) && this.#runs.get(id);
    return runs ? { sessions: [{ id, workflowRuns: runs.map(describeRun) }] } : {};
  }
}
