import type { DriverContext, Read, ReportedRequest, Update } from '@/lib/engine/driver';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, RequestRef } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { type Api, inFolder, unlessMissing } from '../api';
import { formCard } from '../cards/form';
import { needsCall, permissionCard } from '../cards/permission';
import { type Call, GLOBAL, isMcpOwner, ownerOf, sourceOf, wireOf } from '../wire';
import { OpenCalls, readCalls } from './calls';

/** Stands for a call that its message does not hold. */
const UNKNOWN_CALL: Call = { name: '', input: {} };

export function merge(
  updates: Update[],
): Required<Pick<Update, 'sessions' | 'requests' | 'reads'>> {
  return {
    sessions: updates.flatMap(({ sessions }) => sessions ?? []),
    requests: updates.flatMap(({ requests }) => requests ?? []),
    reads: updates.flatMap(({ reads }) => reads ?? []),
  };
}

function report(
  raw: JsonRecord,
  directory: string,
  kind: AgentRequest['kind'],
  card: () => AgentRequest,
): ReportedRequest {
  const [id, sessionId] = [asString(raw.id), ownerOf(asString(raw.sessionID) ?? GLOBAL, directory)];
  return id === undefined ? { sessionId, kind } : { id, sessionId, kind, card };
}

/** Turns OpenCode's permissions and forms into what the engine is told of them. */
export class RequestReader {
  readonly calls = new OpenCalls();

  constructor(
    private readonly api: Api,
    private readonly context: DriverContext,
  ) {}

  /** The folder in which a known request waits. */
  folderOf(request: AgentRequest): string | undefined {
    return wireOf(request)?.directory ?? this.context.session(request.sessionId)?.project;
  }

  /** All that waits in one exact folder. This loads the folder, if it is not loaded. */
  async list(directory: string): Promise<Update> {
    const [permissions = [], forms = []] = await Promise.all(
      ['/api/permission/request', '/api/form'].map((path) =>
        this.api.list(inFolder(path, directory)).catch(unlessMissing),
      ),
    );
    return {
      ...merge([
        ...permissions.map((raw) => this.permission(raw, directory)),
        ...forms.map((raw) => this.form(raw, directory)),
      ]),
      covers: (request) => this.folderOf(request) === directory,
    };
  }

  form(raw: JsonRecord, directory: string): Update {
    const kind = asRecord(raw.metadata).kind === 'question' ? 'question' : 'form';
    const request = report(raw, directory, kind, () => formCard(raw, directory));
    const owner = {
      id: request.sessionId,
      title: 'MCP servers',
      project: directory,
      state: 'idle',
    } as const;
    return { requests: [request], sessions: isMcpOwner(owner.id) ? [owner] : [] };
  }

  permission(raw: JsonRecord, directory: string): Update {
    const source = sourceOf(raw);
    const withCall = (call?: Call): ReportedRequest =>
      report(raw, directory, 'approval', () => permissionCard(raw, directory, call));
    const call = source && this.calls.get(source);
    if (!source || call || !needsCall(raw)) return { requests: [withCall(call)] };

    const ref = { id: String(raw.id), sessionId: String(raw.sessionID) };
    const known = this.#known(ref);
    const isWhole = known && !known.partial && sameJson(wireOf(known)?.source, source);
    const read: Read = {
      key: `call ${ref.id}`,
      // It is asked for only while the card is partial, and must then run.
      revision: String(Date.now()),
      run: async () => {
        const calls = await readCalls(this.api, ref.sessionId, source);
        const found = calls.find(({ id }) => id === source.callId) ?? UNKNOWN_CALL;
        return { requests: this.#known(ref) ? [withCall(found)] : [] };
      },
    };
    return { requests: [withCall()], reads: isWhole ? [] : [read] };
  }

  #known({ sessionId, id }: RequestRef): AgentRequest | undefined {
    return this.context.requests(sessionId).find((request) => request.id === id);
  }
}
