import type { Backend, Host } from '@/lib/model/backend';
import type { Sight } from '@/lib/model/connection';
import type { Answer, Outcome, Request } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';

export function approval(id: string, more: Partial<Request> = {}): Request {
  return {
    id,
    sessionId: 's1',
    kind: 'approval',
    title: 'Run a command',
    details: [{ type: 'code', label: 'Command', text: 'npm test' }],
    warnings: [],
    choices: [
      { id: 'yes', label: 'Allow once', role: 'accept' },
      { id: 'no', label: 'Deny', role: 'refuse' },
    ],
    ...more,
  } as Request;
}

export function session(id: string, more: Partial<Session> = {}): Session {
  return { id, title: `Session ${id}`, state: 'running', commands: [], ...more };
}

/** A backend that reports whatever the test sets. */
export class ScriptedBackend implements Backend {
  profile = { label: 'Scripted', keepsPath: false, notes: [], fields: [] };
  dialect = {} as Backend['dialect'];
  hosts: Host[] = [];
  answers: [id: string, answer: Answer][] = [];
  outcome: () => Promise<Outcome> = async () => ({ status: 'done' });
  state = {
    sight: { state: 'online' } as Sight,
    /** Undefined: not yet read from the server. */
    requests: [] as Request[] | undefined,
    sessions: [session('s1', { state: 'finished' })],
    unconfirmed: false,
  };

  set(change: Partial<typeof this.state>) {
    Object.assign(this.state, change);
    this.hosts.at(-1)?.changed('requests');
  }

  test = async () => undefined;

  watch(host: Host) {
    this.hosts.push(host);
    queueMicrotask(() => host.changed('requests'));
    return {
      sight: () => this.state.sight,
      requests: () => this.state.requests ?? host.known,
      sessions: () => this.state.sessions,
      memory: () => ({ cursor: 7 }),
      mayReopen: () => this.state.unconfirmed,
      command: () => this.outcome(),
      inspect() {},
      refresh() {},
      answer: async (request: Request, answer: Answer) => {
        this.answers.push([request.id, answer]);
        const outcome = await this.outcome();
        if (outcome.status !== 'failed')
          this.set({ requests: this.state.requests?.filter(({ id }) => id !== request.id) });
        return outcome;
      },
    };
  }
}
