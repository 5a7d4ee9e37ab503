import type { Backend, DriverContext, Snapshot, Update } from '@/lib/engine/driver';
import { reportCard } from '@/lib/engine/report';
import type { Problem } from '@/lib/model/connection';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { Delivery } from '@/lib/model/delivery';
import type { AgentRequest, Answer } from '@/lib/model/request';
import type { CommandCall, SessionInfo } from '@/lib/model/session';
import type { StreamListener } from '@/lib/stream/reconnect';
import { ServerError } from '@/lib/stream/server-error';

export function approval(id: string, more: Partial<AgentRequest> = {}): AgentRequest {
  return {
    id,
    sessionId: 's1',
    kind: 'approval',
    title: 'Run a command',
    details: [{ type: 'code', label: 'Command', text: 'npm test', isCommand: true }],
    warnings: [],
    choices: [
      { id: 'yes', label: 'Allow once', role: 'accept' },
      { id: 'no', label: 'Deny', role: 'refuse' },
    ],
    ...more,
  } as AgentRequest;
}

export function session(id: string, more: SessionInfo = {}) {
  return { id, title: `Session ${id}`, state: 'running', ...more } as const;
}

/** A backend with one whole-server stream, which reports whatever the test sets. */
export class ScriptedBackend implements Backend<Update> {
  manifest = { label: 'Scripted', keepsPath: false, notes: [], fields: [] };
  decoder = {
    decode: ({ data }) => ({
      type: 'event',
      family: 'run',
      summary: '',
      ...this.#events[Number(data)],
    }),
    targetKeys: ['command'],
    needStart: [],
    turnEndClosesRequests: false,
  } as Backend<Update>['decoder'];
  contexts: DriverContext[] = [];
  answers: [id: string, answer: Answer][] = [];
  calls: CommandCall[] = [];
  checks = 0;
  state = {
    problem: undefined as Problem | undefined,
    requests: [] as AgentRequest[],
    sessions: [session('s1', { state: 'finished' })] as NonNullable<Update['sessions']>,
    /** Added to each snapshot. */
    extra: {} as Partial<Snapshot>,
  };
  /** Runs between a read's look at the state and its reply. */
  delay = async (): Promise<unknown> => undefined;
  deliver = async (request: AgentRequest): Promise<Delivery> => {
    this.state.requests = this.state.requests.filter(({ id }) => id !== request.id);
    return { result: 'accepted' };
  };
  obey = async (_: CommandCall): Promise<Delivery> => ({ result: 'accepted' });
  readonly #events: Partial<DecodedEvent<Update>>[] = [];
  readonly #listeners = new Set<StreamListener>();

  /** Changes the state, and has the engine check it. */
  set(change: Partial<typeof this.state>) {
    Object.assign(this.state, change);
    this.emit({ payload: { recheck: true } });
  }

  /** Sends an event. Its `payload` is what the driver makes of it. */
  emit(event: Partial<DecodedEvent<Update>>) {
    const data = String(this.#events.push(event) - 1);
    for (const listener of this.#listeners)
      if (!listener.signal.aborted) listener.onFrame({ data });
  }

  test = async () => undefined;

  connect(context: DriverContext): ReturnType<Backend<Update>['connect']> {
    this.contexts.push(context);
    const read = async () => {
      const { problem, requests, sessions, extra } = this.state;
      await this.delay();
      if (problem) throw new ServerError(problem.cause, problem.message);
      const listed = sessions.map(({ id }) => id);
      return {
        sessions,
        listed,
        requests: requests.map(reportCard),
        covers: [{}],
        ...extra,
      };
    };
    const subscribe = (listener: StreamListener) => {
      this.#listeners.add(listener);
      queueMicrotask(listener.onOpen);
      return new Promise<void>((resolve) =>
        listener.signal.addEventListener('abort', () => resolve()),
      );
    };
    return {
      maxBackoffMs: 1_000,
      snapshot: async () => {
        this.checks++;
        return { nextCheckMs: 30_000, ...(await read()) };
      },
      checkRequest: read,
      read: () => this.delay().then(() => ({})),
      streams: () => [{ key: 'all', origin: context.connection.url, subscribe }],
      onEvent: ({ payload }) => payload,
      respond: (request, answer) => {
        this.answers.push([request.id, answer]);
        return this.deliver(request);
      },
      commands: () => [{ id: 'send', label: 'Send', takesText: true, isReply: true }],
      command: (_, call) => {
        this.calls.push(call);
        return this.obey(call);
      },
      checkpoint: () => ({ cursor: 7 }),
    };
  }
}
