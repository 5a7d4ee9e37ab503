import { createHash, randomUUID } from 'node:crypto';
import { demand, type Json, onlyKeys, Refusal } from './envelope';
import type { TalosSession } from './session';
import { WorkflowRun } from './workflow-run';

const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

export interface ProposalOptions {
  /** Fields that replace the usual ones in its content. */
  content?: Json;
  revises?: Proposal;
  startsItself?: boolean;
}

/** One version of a workflow that an agent proposes. Making one plays the tool call that does so. */
export class Proposal {
  readonly workflowId: string;
  readonly version: number;
  readonly definitionHash: string;
  status: 'proposed' | 'approved' = 'proposed';
  createdAt = new Date().toISOString();
  /** It belongs to another TALOS process. */
  soloLettura?: true;
  /** By command id, what the command gave. A repeat gives the same. */
  readonly #results = new Map<unknown, { action: string; data: Json }>();

  constructor(
    readonly session: TalosSession,
    readonly title: string,
    private readonly options: ProposalOptions = {},
  ) {
    const workflowId = options.revises?.workflowId ?? randomUUID();
    const version = (options.revises?.version ?? 0) + 1;
    const definitionHash = `sha256:${createHash('sha256').update(title).digest('hex')}`;
    [this.workflowId, this.version, this.definitionHash] = [workflowId, version, definitionHash];
    session.proposals.unshift(this);
    const receipt = {
      schema: 'talos.workflow-proposal-receipt.v1',
      ...{ workflowId, version, definitionHash, status: this.status },
      startedOnItsOwn: options.startsItself ? { ...this.start(), steps: 3 } : undefined,
    };
    session.call('workflow_plan_propose', { title })(JSON.stringify(receipt));
  }

  item(): Json {
    const { workflowId, version, definitionHash, createdAt, title, status, soloLettura } = this;
    return { workflowId, version, definitionHash, createdAt, title, status, soloLettura };
  }

  view(): Json {
    const { workflowId, version, title, status, definitionHash } = this;
    return {
      ...{ workflowId, version, title, status, definitionHash },
      objective: 'Find the packages that nothing imports.',
      phases: [
        { id: 'read', label: 'Read the imports', total: 2 },
        { id: 'report', label: 'Report', total: 1 },
      ],
      counts: { nodes: 3, edges: 2, writers: 0, acceptance: 1 },
      policy: { capabilityCeiling: 'read' },
      budgets: {
        wallMs: 1_200_000,
        modelRequests: 40,
        promptTokens: 400_000,
        completionTokens: 40_000,
        toolCalls: 120,
        knownCostUsd: null,
      },
      preflight: { errorCount: 0, warningCount: 0, errors: [], warnings: [] },
      ...this.options.content,
    };
  }

  /** Every call starts another run. */
  start(): Json {
    const run = new WorkflowRun(randomUUID(), this.title, 3);
    run.workflowId = this.workflowId;
    this.session.runs.push(run);
    return { runId: run.runId };
  }

  command(action: string, body: Json): Json {
    if (action !== 'approve' && action !== 'start') throw new Refusal(404, 'NOT_FOUND');
    onlyKeys(body, 'commandId', 'definitionHash');
    demand(UUID_V4.test(String(body.commandId)) && typeof body.definitionHash === 'string');
    const earlier = this.#results.get(body.commandId);
    if (earlier?.action === action) return earlier.data;
    if (earlier) throw new Refusal(409, 'WORKFLOW_COMMAND_CONFLICT');
    if (body.definitionHash !== this.definitionHash)
      throw new Refusal(409, 'WORKFLOW_DEFINITION_HASH_MISMATCH');
    if (this.session.proposals.find((one) => one.workflowId === this.workflowId) !== this)
      throw new Refusal(409, 'WORKFLOW_VERSION_SUPERSEDED');
    const data = action === 'approve' ? this.#approve() : this.#startApproved();
    this.#results.set(body.commandId, { action, data });
    return data;
  }

  #approve(): Json {
    if (this.status === 'approved') throw new Refusal(409, 'WORKFLOW_APPROVAL_CONFLICT');
    this.status = 'approved';
    return { status: this.status };
  }

  #startApproved(): Json {
    if (this.status !== 'approved') throw new Refusal(409, 'WORKFLOW_DEFINITION_NOT_APPROVED');
    if ((this.view().counts as Json).writers) throw new Refusal(422, 'WORKFLOW_START_UNSUPPORTED');
    return this.start();
  }
}
