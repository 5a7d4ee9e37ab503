import type { Backend, Host } from '@/lib/model/backend';
import type { ConnectionStatus } from '@/lib/model/connection';
import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import type { Session } from '@/lib/model/session';

export function approval(id: string, more: Partial<AgentRequest> = {}): AgentRequest {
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
  } as AgentRequest;
}

export function session(id: string, more: Partial<Session> = {}): Session {
  return { id, title: `Session ${id}`, state: 'running', commands: [], ...more };
}

/** A backend that reports whatever the test sets. */
export class ScriptedBackend implements Backend {
  manifest = { label: 'Scripted', keepsPath: false, notes: [], fields: [] };
  decoder = {} as Backend['decoder'];
  hosts: Host[] = [];
  answers: [id: string, answer: Answer][] = [];
  outcome: () => Promise<SendResult> = async () => ({ status: 'done' });
  state = {
    status: { state: 'online' } as ConnectionStatus,
    /** Undefined: not yet read from the server. */
    requests: [] as AgentRequest[] | undefined,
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
      status: () => this.state.status,
      requests: () => this.state.requests ?? host.known,
      sessions: () => this.state.sessions,
      memory: () => ({ cursor: 7 }),
      mayReopen: () => this.state.unconfirmed,
      command: () => this.outcome(),
      inspect() {},
      refresh() {},
      answer: async (request: AgentRequest, answer: Answer) => {
        this.answers.push([request.id, answer]);
        const outcome = await this.outcome();
        if (outcome.status !== 'failed')
          this.set({ requests: this.state.requests?.filter(({ id }) => id !== request.id) });
        return outcome;
      },
    };
  }
}
