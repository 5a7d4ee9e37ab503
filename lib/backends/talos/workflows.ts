import type { Host } from '@/lib/model/backend';
import {
  asArray,
  asNumber,
  asRecord,
  asString,
  type JsonRecord,
  stringify,
} from '@/lib/model/json';
import type { WorkflowRun } from '@/lib/model/session';
import { oneLine, parseJson } from '@/lib/model/text';
import { subscribeSse } from '@/lib/stream/sse';
import { IDLE_TIMEOUT_MS, isRunning, type Row, type TalosApi } from './api';

const ENDED = new Set(['succeeded', 'failed', 'cancelled']);
const LIST_AGAIN_MS = { inProgress: 3_000, running: 10_000 };
/** No route lists all runs, so sessions are asked one by one: a few on each poll. */
const LISTS_PER_POLL = 2;
/** Idle sessions older than these are asked only while some step's run has no known owner. */
const RECENT_SESSIONS = 20;

export interface Run extends WorkflowRun {
  sessionId: string;
  /** Its stream has said all that it will. */
  drained?: boolean;
  streamError?: string;
}

/** The workflow runs of a server's sessions. */
export class Workflows {
  readonly #bySession = new Map<string, { runs: Run[]; listedAt: number; stamp: string }>();
  #listing = false;

  constructor(
    private readonly host: Host,
    private readonly api: TalosApi,
    /** By run id, the last update that reached the log. */
    readonly cursors: Map<string, string>,
  ) {}

  of(sessionId: string): WorkflowRun[] | undefined {
    return this.#bySession
      .get(sessionId)
      ?.runs.map(({ id, title, status, done, total, streamError }) => {
        const words = status.replaceAll('_', ' ');
        return {
          id,
          title,
          done,
          total,
          status: streamError ? `${words} (live progress failed: ${streamError})` : words,
        };
      });
  }

  /** The runs whose stream has something to tell. One at rest only matters to an inspector. */
  streamable(inspected: string[]): Run[] {
    const owesLastUpdate = ({ id, status }: Run): boolean =>
      ENDED.has(status) && this.cursors.has(id);
    return [...this.#bySession.values()]
      .flatMap(({ runs }) => runs)
      .filter(
        (run) =>
          !run.drained &&
          (run.status === 'running' || owesLastUpdate(run) || inspected.includes(run.sessionId)),
      );
  }

  /** Lists the runs of the sessions most due for it. Takes the rows newest first. */
  async review(rows: Row[], inspected: string[]): Promise<void> {
    if (this.#listing) return;
    const listed = new Set(rows.map(({ sessionId }) => sessionId));
    for (const id of this.#bySession.keys()) if (!listed.has(id)) this.#bySession.delete(id);
    const owned = new Set(
      [...this.#bySession.values()].flatMap(({ runs }) => runs.map(({ id }) => id)),
    );
    const stepRuns = rows
      .filter(isRunning)
      .flatMap((row) => asString(asRecord(row.passoWorkflow).runId) ?? []);
    const orphans = [...new Set(stepRuns)].filter((id) => !owned.has(id)).sort();
    const due = rows
      .filter((row) => !row.passoWorkflow && !row.padreId)
      .flatMap((row, rank) => {
        const known = this.#bySession.get(row.sessionId);
        const stamp = JSON.stringify([row.conclusa, row.ultimaRispostaAlle, orphans]);
        const age = Date.now() - (known?.listedAt ?? 0);
        const inProgress =
          inspected.includes(row.sessionId) || known?.runs.some(({ status }) => !ENDED.has(status));
        const isDue =
          (inProgress && age > LIST_AGAIN_MS.inProgress) ||
          (isRunning(row) && age > LIST_AGAIN_MS.running) ||
          (known?.stamp !== stamp && (rank < RECENT_SESSIONS || orphans.length > 0));
        return isDue ? [{ id: row.sessionId, stamp, urgency: inProgress ? Infinity : age }] : [];
      })
      .sort((a, b) => b.urgency - a.urgency || 0);

    this.#listing = true;
    for (const { id, stamp } of due.slice(0, LISTS_PER_POLL)) await this.#list(id, stamp);
    this.#listing = false;
  }

  async stream(run: Run, signal: AbortSignal): Promise<void> {
    const { host, api, cursors } = this;
    const path = ['sessions', run.sessionId, 'workflows', run.id];
    await subscribeSse(api.client, {
      url: () => api.url(...path, 'events'),
      cursor: () => cursors.get(run.id),
      idleTimeoutMs: IDLE_TIMEOUT_MS,
      signal,
      onOpen: () => {
        run.streamError = undefined;
        host.changed('sessions');
      },
      onFrame: (frame) => {
        host.log(run.sessionId, { ...frame, origin: 'live', at: Date.now() });
        const body = asRecord(parseJson(frame.data));
        if (frame.id) cursors.set(run.id, frame.id);
        run.streamError = frame.name === 'run-error' ? stringify(body.code) : undefined;
        this.#advance(run, body);
        // Too much changed for one frame to tell, so the overview is read again.
        if (body.resync)
          api.read(...path, 'graph').then(
            (graph) => this.#resync(run, graph, body),
            () => {},
          );
      },
    });
    run.drained = !signal.aborted;
    if (run.drained) cursors.delete(run.id);
  }

  #resync(run: Run, graph: JsonRecord, frame: JsonRecord): void {
    // A frame that came meanwhile knows better than the overview does.
    if (this.cursors.get(run.id) === String(frame.lastSeq)) this.#advance(run, graph);
  }

  #advance(run: Run, { status, terminated, total }: JsonRecord): void {
    run.status = asString(status) ?? run.status;
    run.done = asNumber(terminated) ?? run.done;
    run.total = asNumber(total) ?? run.total;
    this.host.changed('sessions');
  }

  async #list(sessionId: string, stamp: string): Promise<void> {
    const before = this.#bySession.get(sessionId)?.runs ?? [];
    const heard = new Map(this.cursors);
    const reply = await this.api.read('sessions', sessionId, 'workflows').catch(() => undefined);
    const runs = asArray(reply?.items).map((item) => {
      const { runId, title, status, steps } = asRecord(item);
      const id = String(runId);
      // An open stream writes to its run, so the object is kept.
      const run = before.find((known) => known.id === id) ?? {
        id,
        sessionId,
        title: '',
        status: '',
        done: 0,
        total: 0,
      };
      run.title = oneLine(asString(title) ?? id);
      const { terminal: terminated, total } = asRecord(steps);
      // A frame that came meanwhile knows better than the list does.
      if (heard.get(id) === this.cursors.get(id)) this.#advance(run, { status, terminated, total });
      return run;
    });
    this.#bySession.set(sessionId, { runs: reply ? runs : before, listedAt: Date.now(), stamp });
  }
}
