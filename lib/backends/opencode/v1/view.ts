import type { Host } from '@/lib/model/backend';
import type { AgentRequest } from '@/lib/model/request';
import { isActive, type Session } from '@/lib/model/session';
import { Api, sessionPage } from './api';
import { callLine } from './calls';
import { choicesFor } from './choices';
import { commandsFor } from './commands';
import { Ledger } from './ledger';
import { type Remembered, Roster } from './roster';

const REMEMBERED = 100;

interface Memory {
  version: 1;
  closed: string[];
  sessions: Remembered[];
}

/** Our view of one server: events and checks write to it, and the host reads from it. */
export class View {
  readonly api: Api;
  readonly ledger: Ledger;
  readonly roster: Roster;

  constructor(readonly host: Host) {
    const stored = host.memory as Memory | undefined;
    const memory = stored?.version === 1 ? stored : undefined;
    this.api = new Api(host, host.signal);
    this.ledger = new Ledger(host, memory?.closed ?? []);
    this.roster = new Roster(memory?.sessions ?? []);
    // Until a check says otherwise, the last worker's cards show where "always" is unsafe.
    for (const { id, directory, rule, sessionId } of this.ledger.held()) {
      const { choices } = host.known.find((request) => request.id === id) ?? {};
      const { abandoned } = this.roster.track(sessionId, directory);
      if (!rule) continue;
      if (choices?.some((choice) => choice.id === 'always')) abandoned.delete(rule.name);
      else abandoned.add(rule.name);
    }
  }

  requests(): AgentRequest[] {
    return this.ledger.offered().map((request, _, all) => {
      const abandoned = this.roster.sessions.get(request.sessionId)?.abandoned ?? new Set();
      return { ...request, choices: choicesFor(request, all, abandoned) };
    });
  }

  sessions(listening: boolean): Session[] {
    const waiting = new Set(this.ledger.offered().map(({ sessionId }) => sessionId));
    return [...this.roster.sessions.values()].map((session) => {
      const { id, directory, agent, trouble } = session;
      const state = waiting.has(id) ? 'waiting' : session.state;
      const call = [...session.calls.values()].at(-1);
      return {
        id,
        parentId: session.parentId,
        title: session.title || id,
        project: directory.split(/[\\/]/).findLast(Boolean) ?? directory,
        branch: this.roster.branches.get(directory),
        state,
        activity: call && `in ${callLine(call)}`,
        lastMessage: session.lastMessage,
        usage: session.usage,
        updatedAt: session.updatedAt,
        heardAt: listening && isActive(state) ? session.heardAt : undefined,
        url: sessionPage(this.host.connection.url, directory, id),
        commands: commandsFor(session, isActive(state)),
        facts: [
          ...(trouble ? [{ label: 'Error', value: trouble }] : []),
          ...(agent ? [{ label: 'Agent', value: agent }] : []),
          { label: 'Folder', value: directory },
        ],
      };
    });
  }

  memory(): Memory {
    const sessions = this.roster
      .ranked()
      .slice(0, REMEMBERED)
      .map(({ calls, abandoned, stateAt, endedAt, heardAt, speaking, ...kept }) => kept);
    return { version: 1, closed: this.ledger.closedIds().slice(-REMEMBERED), sessions };
  }
}
