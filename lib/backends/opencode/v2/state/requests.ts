import type { DriverContext, ReportedRequest, Scope, Update } from '@/lib/engine/driver';
import { reportRequest } from '@/lib/engine/report';
import { only } from '@/lib/engine/requests/scope';
import { asString } from '@/lib/model/json';
import type { AgentRequest, RequestRef } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { fieldsOf } from '../../fields';
import { type Api, inFolder, unlessMissing } from '../api';
import { formCard } from '../cards/form';
import { needsCall, permissionCard } from '../cards/permission';
import type { FormFields, PermissionFields, Sdk } from '../published';
import { type Call, GLOBAL, isMcpOwner, ownerOf, sourceOf, wireOf } from '../wire';
import { OpenCalls, readCalls } from './calls';

/** Stands for a call that its message does not hold. */
const UNKNOWN_CALL: Call = { name: '', input: {} };

export function merge(
  updates: Update[],
): Required<Pick<Update, 'sessions' | 'requests' | 'covers' | 'reads'>> {
  return {
    sessions: updates.flatMap(({ sessions }) => sessions ?? []),
    requests: updates.flatMap(({ requests }) => requests ?? []),
    covers: updates.flatMap(({ covers }) => covers ?? []),
    reads: updates.flatMap(({ reads }) => reads ?? []),
  };
}

function report(
  raw: PermissionFields | FormFields,
  directory: string,
  kind: AgentRequest['kind'],
  card: () => AgentRequest,
): ReportedRequest {
  const [id, sessionId] = [asString(raw.id), ownerOf(asString(raw.sessionID) ?? GLOBAL, directory)];
  return id === undefined ? { sessionId, kind } : reportRequest({ id, sessionId, kind }, card);
}

function reportPermission(raw: PermissionFields, directory: string, call?: Call): ReportedRequest {
  return report(raw, directory, 'approval', () => permissionCard(raw, directory, call));
}

/** Turns OpenCode's permissions and forms into what the engine is told of them. */
export class RequestReader {
  readonly calls = new OpenCalls();
  /** By id, the permissions whose card waits for the input of its call. */
  readonly #incomplete = new Map<string, { raw: PermissionFields; directory: string }>();

  constructor(
    private readonly api: Api,
    private readonly context: DriverContext,
  ) {}

  /** The folder in which a known request waits. */
  folderOf(request: AgentRequest): string | undefined {
    return wireOf(request)?.directory ?? this.context.session(request.sessionId)?.project;
  }

  /** The known requests of a folder. One that could not be read has no `wire` to tell it by. */
  knownIn(directory: string | undefined): Scope[] {
    const known = this.context.requests();
    return known.filter((request) => this.folderOf(request) === directory).map(only);
  }

  /** All that waits in one exact folder. This loads the folder, if it is not loaded. */
  async list(directory: string): Promise<Update> {
    const [permissions = [], forms = []] = await Promise.all(
      ['/api/permission/request', '/api/form'].map((path) =>
        this.api
          .list<Sdk.PermissionRequest | Sdk.FormInfo>(inFolder(path, directory))
          .catch(unlessMissing),
      ),
    );
    return {
      ...merge([
        ...permissions.map((raw) => this.permission(raw, directory)),
        ...forms.map((raw) => this.form(raw, directory)),
      ]),
      covers: [{ wire: { directory } }, ...this.knownIn(directory)],
    };
  }

  form(raw: FormFields, directory: string): Update {
    const kind = fieldsOf(raw.metadata).kind === 'question' ? 'question' : 'form';
    const request = report(raw, directory, kind, () => formCard(raw, directory));
    const owner = {
      id: request.sessionId,
      title: 'MCP servers',
      project: directory,
      state: 'idle',
    } as const;
    return { requests: [request], sessions: isMcpOwner(owner.id) ? [owner] : [] };
  }

  permission(raw: PermissionFields, directory: string): Update {
    const source = sourceOf(raw);
    const call = source && this.calls.get(source);
    const requests = [reportPermission(raw, directory, call)];
    if (!source || call || !needsCall(raw)) return { requests };

    const id = String(raw.id);
    const known = this.#known({ id, sessionId: String(raw.sessionID) });
    if (known && !known.partial && sameJson(wireOf(known)?.source, source)) return { requests };
    this.#incomplete.set(id, { raw, directory });
    // The read is asked for only while the card is partial, and must then run.
    return { requests, reads: [{ kind: 'call', id, revision: String(Date.now()) }] };
  }

  /** Completes a permission's card with the input of its call. */
  async readCall(id: string): Promise<Update> {
    const { raw = {}, directory = '' } = this.#incomplete.get(id) ?? {};
    const [source, sessionId] = [sourceOf(raw), String(raw.sessionID)];
    if (!source) return {};
    const calls = await readCalls(this.api, sessionId, source);
    if (this.#incomplete.get(id)?.raw === raw) this.#incomplete.delete(id);
    const call = calls.find((each) => each.id === source.callId) ?? UNKNOWN_CALL;
    return {
      requests: this.#known({ id, sessionId }) ? [reportPermission(raw, directory, call)] : [],
    };
  }

  #known({ sessionId, id }: RequestRef): AgentRequest | undefined {
    return this.context.requests(sessionId).find((request) => request.id === id);
  }
}
