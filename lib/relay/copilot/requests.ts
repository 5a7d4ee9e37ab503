import type { Resolution } from '@/lib/model/resolution';
import { COMMAND, requestIdOf } from '@/lib/protocol/relay';
import { AGENT_NAME } from '@/lib/records/copilot/row';
import type { Wait } from '@/lib/records/copilot/waits';
import { ANSWER_IN_TERMINAL, type Card, readCard } from '../core/card';
import { workspaceAt } from '../core/disk';
import type { Content, RequestStore } from '../core/request-store';
import { askCard, exitPlanCard, serverFormCard } from './cards/inputs';
import { permissionCard } from './cards/permission';
import type { Link } from './link';
import { AGENT_ID, type Call, EXTENSION_NAME, type Reply } from './messages';
import { plugin } from './plugin';

/** On autopilot Copilot logs a request and turns it down itself at once. Nobody is asked. */
const GRACE_MS = 75;
export const PLAN_FILE = 'plan.md';

const HOW_TO_INSTALL = `To answer Copilot here in future, run “${COMMAND} install ${AGENT_ID}”.`;
const HOW_TO_CONNECT = `To answer here in future, restart Copilot and allow “${EXTENSION_NAME}” when it asks.`;

export interface Asked extends Wait {
  sessionId: string;
  askedAt?: number;
}

interface Place {
  sessionId: string;
  profile: string;
  sessionFolder: string;
  projectFolder(): string;
}

/** What a session and its sub-agents wait on. The log counts, and the extension answers. */
export class Requests {
  /** By request id. One with a timer is not shown yet. */
  private readonly waiting = new Map<string, { asked: Asked; timer?: NodeJS.Timeout }>();

  constructor(
    private readonly store: RequestStore,
    private readonly link: Link,
    private readonly place: Place,
  ) {}

  add(asked: Asked): void {
    const id = requestIdOf(asked.sessionId, asked.key);
    if (this.waiting.has(id)) return;
    this.waiting.set(id, { asked, timer: setTimeout(() => this.show(id), GRACE_MS) });
  }

  /** Shows at once what was found in the earlier part of the log. */
  showAll(): void {
    for (const id of this.waiting.keys()) this.show(id);
  }

  end(id: string, resolution: Resolution | undefined): void {
    clearTimeout(this.waiting.get(id)?.timer);
    this.waiting.delete(id);
    if (resolution && resolution !== 'withdrawn') this.store.confirm(id, resolution);
    else this.store.settle(id, resolution);
  }

  endAll(): void {
    for (const id of this.waiting.keys()) this.end(id, 'withdrawn');
  }

  /** Call it when the extension comes, goes or reports, and when the plan's file changes. */
  refresh(): void {
    const forms = this.link.dialogs.filter(
      ({ data }) => data.elicitationSource || !data.toolCallId,
    );
    for (const { data } of forms)
      this.add({ type: 'form', key: data.requestId, data, sessionId: this.place.sessionId });
    for (const [id, { asked, timer }] of this.waiting) {
      // Only the extension knows of a form, so without it nothing would say when the form closes.
      if (asked.type === 'form' && !this.addressOf(asked))
        this.end(id, this.link.isUp ? undefined : 'unknown');
      else if (!timer) this.store.replace(id, this.contentOf(asked));
    }
  }

  private show(id: string): void {
    const { asked, timer } = this.waiting.get(id) ?? {};
    if (!asked || !timer) return;
    clearTimeout(timer);
    this.waiting.set(id, { asked });
    const { type, data, ...identity } = asked;
    this.store.open({ ...identity, ...this.contentOf(asked), source: { type, raw: data } });
  }

  /** Where the extension would send an answer. */
  private addressOf({ type, key }: Wait): { type: string; requestId: string } | undefined {
    if (type === 'permission') return this.link.isUp ? { type, requestId: key } : undefined;
    const dialog = this.link.dialogs.find(({ data }) =>
      [data.toolCallId, data.requestId].includes(key),
    );
    return dialog && { type: dialog.type, requestId: dialog.data.requestId };
  }

  private contentOf(wait: Wait): Content<Reply> {
    const draw = (): Card<Reply> => readCard(AGENT_NAME, wait.data, () => this.cardOf(wait));
    const address = this.addressOf(wait);
    if (address) {
      const deliver = (result: Reply): Promise<boolean> =>
        this.link.call({ ...address, result } as Call);
      return { card: draw(), redraw: draw, deliver };
    }
    const advice = plugin.isInstalled(this.place.profile) ? HOW_TO_CONNECT : HOW_TO_INSTALL;
    const unanswerable = this.link.isUp ? ANSWER_IN_TERMINAL : `${ANSWER_IN_TERMINAL} ${advice}`;
    return { card: { ...draw(), options: [], unanswerable } };
  }

  private cardOf({ type, data }: Wait): Card<Reply> {
    const { sessionFolder, projectFolder } = this.place;
    switch (type) {
      case 'permission':
        return permissionCard(data, projectFolder());
      case 'question':
        return askCard(data);
      case 'form':
        return serverFormCard(data);
      case 'plan':
        return exitPlanCard(data, workspaceAt(sessionFolder).disk.readText(PLAN_FILE));
    }
  }
}
