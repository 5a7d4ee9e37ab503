import { Outlet } from '../outlet';
import { Auth } from './auth';
import { type Form, type Permission, type Service, Session, type Wait } from './session';

const HEARTBEAT = ': heartbeat\n\n';

function covers(pattern: string, resource: string): boolean {
  return pattern === '*' || `${resource} `.startsWith(pattern.replace(/\*$/, ''));
}

/** What the service holds, and what its own clients can do to it. */
export class ServiceState implements Service {
  readonly auth = new Auth();
  sessions: Session[] = [];
  permissions: Wait<Permission>[] = [];
  forms: Wait<Form>[] = [];
  /** The folders that are loaded. */
  readonly loaded = new Set<string>();
  #outlets: Outlet[] = [];
  #lastId = 0;

  nextId(prefix: string): string {
    return `${prefix}_${++this.#lastId}`;
  }

  emit(type: string, data: object, directory?: string): void {
    if (directory) this.loaded.add(directory);
    const location = directory && { directory };
    const event = { id: this.nextId('evt'), created: Date.now(), type, location, data };
    for (const outlet of this.#outlets) outlet.write(`data: ${JSON.stringify(event)}\n\n`);
  }

  create(title: string, directory = '/home/dev/shop', parent?: Session): Session {
    const session = new Session(this, title, directory, parent?.id);
    this.sessions.push(session);
    return session;
  }

  delete(session: Session): void {
    session.interrupt();
    this.sessions = this.sessions.filter((other) => other !== session);
    this.emit('session.deleted', { sessionID: session.id }, session.directory);
  }

  /** Raises an MCP server's form. */
  elicit(directory: string, message: string, fields: Form['fields']): Wait<Form> {
    const info = {
      ...{ id: this.nextId('frm'), sessionID: 'global', title: 'shop is requesting input', fields },
      metadata: { kind: 'mcp-elicitation', server: 'shop', message },
    };
    const wait = { info, directory };
    this.forms.push(wait);
    this.emit('form.created', { form: info }, directory);
    return wait;
  }

  waiting(): Wait[] {
    return [...this.permissions, ...this.forms].filter(({ outcome }) => !outcome);
  }

  reply(wait: Wait<Permission>, decision: string, message?: string): void {
    const { action, save = [] } = wait.info;
    const isCarried = ({ info, session, directory }: Wait<Permission>): boolean => {
      if (decision === 'reject') return session === wait.session;
      const isSaved = info.resources.every((each) => save.some((pattern) => covers(pattern, each)));
      return (
        decision === 'always' && directory === wait.directory && info.action === action && isSaved
      );
    };
    const others = this.permissions.filter((other) => other !== wait && !other.outcome);
    const settled = [wait, ...others.filter(isCarried)];
    for (const each of settled) {
      Object.assign(each, { outcome: decision === 'reject' ? 'denied' : 'allowed', message });
      const { id: requestID, sessionID } = each.info;
      this.emit('permission.replied', { sessionID, requestID, reply: decision }, each.directory);
    }
    for (const each of settled) each.session?.conclude(each);
  }

  /** Without an answer, the form is dismissed. */
  settle(wait: Wait<Form>, answer?: object, message?: string): void {
    Object.assign(wait, { outcome: answer ? 'answered' : 'cancelled', answer, message });
    const { id, sessionID } = wait.info;
    this.emit(
      answer ? 'form.replied' : 'form.cancelled',
      { id, sessionID, answer },
      wait.directory,
    );
    wait.session?.conclude(wait);
  }

  dropStreams(): void {
    for (const outlet of this.#outlets.splice(0)) outlet.close();
  }

  /** Loses every request, and resumes the sessions that ran. */
  restart(): void {
    this.dropStreams();
    for (const wait of this.waiting()) wait.outcome = 'dropped';
    this.forms = [];
    this.loaded.clear();
    for (const session of this.sessions.filter((each) => each.isRunning || each.willResume)) {
      session.abortStep();
      session.start();
      this.loaded.add(session.directory);
    }
  }

  openStream(): Response {
    const outlet = new Outlet(HEARTBEAT, 15_000);
    this.#outlets = [...this.#outlets.filter(({ open }) => open), outlet];
    const connected = { id: this.nextId('evt'), type: 'server.connected', data: {} };
    outlet.write(`data: ${JSON.stringify(connected)}\n\n${HEARTBEAT}`);
    return outlet.response;
  }
}
