import type { AgentRequest } from '@/lib/model/request';
import type { RelaySession } from '@/lib/protocol/relay';
import type { AgentEvent, Hub, SessionHandlers } from './hub';
import type { Asking } from './request-store';
import { changedFields } from './session-summary';
import type { Terminal } from './terminal';
import { branchOf, describeFolder } from './workspace';

/** One session's place on the hub, from its first report until `remove`. */
export class SessionHandle {
  readonly id: string;
  private folder?: string;

  constructor(
    private readonly hub: Hub,
    session: RelaySession,
    handlers?: SessionHandlers,
  ) {
    this.id = session.id;
    hub.addSession(session, handlers);
  }

  publish(event: AgentEvent): void {
    this.hub.publish(this.id, event);
  }

  describe(session: Omit<RelaySession, 'id'>): void {
    this.hub.describe(this.id, session);
  }

  /** Like `describe`, but tells browsers only of what has changed. */
  update(session: Omit<RelaySession, 'id'>): void {
    const change = changedFields(this.hub.session(this.id), session);
    if (change) this.describe(change);
  }

  setHandlers(handlers: SessionHandlers): void {
    this.hub.setHandlers(this.id, handlers);
  }

  ask<Reply>(asking: Omit<Asking<Reply>, 'sessionId'>): AgentRequest {
    return this.hub.requests.open({ ...asking, sessionId: this.id });
  }

  /** Names the project and reads its branch. Call it again whenever either may have changed. */
  async setFolder(folder: string): Promise<void> {
    if (folder !== this.folder) this.describe(describeFolder(folder));
    this.folder = folder;
    const branch = (await branchOf(folder)) ?? '';
    const known = this.hub.session(this.id)?.branch ?? '';
    if (folder === this.folder && branch !== known) this.describe({ branch });
  }

  /** Offers “Go to terminal”, and has each request and turn say whether the person is there. */
  setTerminal(terminal: Terminal): void {
    const place = terminal.locate();
    const focus = place?.canFocus ? () => terminal.focus() : undefined;
    this.setHandlers({ focus, attendedAt: () => terminal.attendedAt() });
    this.describe({ terminal: place });
  }

  remove(): void {
    this.hub.removeSession(this.id);
  }
}
