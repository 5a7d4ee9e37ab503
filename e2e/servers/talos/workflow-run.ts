import { Outlet } from '../outlet';
import { demand, type Json } from './envelope';

/** A workflow run, whose stream has named events and no replay boundary. */
export class WorkflowRun {
  /** Why it does not move, if it does not. */
  heldAs?: 'paused' | 'needs_attention';
  finalStatus = 'succeeded';
  workflowId?: string;
  #done = 0;
  #outlets: Outlet[] = [];

  constructor(
    readonly runId: string,
    private readonly title: string,
    private readonly total: number,
  ) {}

  get streaming(): boolean {
    return this.#outlets.some(({ open }) => open);
  }

  graph(): Json {
    const { runId, total } = this;
    const status = this.#done < total ? (this.heldAs ?? 'running') : this.finalStatus;
    return {
      schema: 'talos.workflow-graph-view.v2',
      runId,
      status,
      total,
      terminated: this.#done,
      lastSeq: this.#done + 1,
    };
  }

  item(): Json {
    const { runId, workflowId, title, total } = this;
    return {
      runId,
      workflowId,
      title,
      status: this.graph().status,
      steps: { total, terminal: this.#done },
    };
  }

  finishStep(resync = false): void {
    this.#done++;
    for (const outlet of this.#outlets) this.#update(outlet, resync);
  }

  breakStream(code: string): void {
    for (const outlet of this.#outlets) {
      outlet.write(`event: run-error\ndata: ${JSON.stringify({ code })}\n\n`);
      outlet.close();
    }
  }

  subscribe(cursor: string | null): Response {
    demand(/^\d*$/.test(cursor ?? ''));
    const isCurrent = Number(cursor) === this.#done + 1;
    if (isCurrent && this.#done === this.total) return new Response(null, { status: 204 });
    const outlet = new Outlet(':battito\n\n', 15_000);
    outlet.write(':ok\n\n');
    this.#outlets.push(outlet);
    if (!isCurrent) this.#update(outlet, false);
    return outlet.response;
  }

  #update(outlet: Outlet, resync: boolean): void {
    const view = {
      ...this.graph(),
      resync,
      resyncReason: resync ? 'too_many_changes' : null,
      nodes: [],
    };
    outlet.write(`id: ${this.#done + 1}\nevent: run-update\ndata: ${JSON.stringify(view)}\n\n`);
    if (this.#done === this.total) outlet.close();
  }
}
