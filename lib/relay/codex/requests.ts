import { prose } from '@/lib/cards/details';
import { BoundedMap } from '../core/bounded-map';
import { ANSWER_IN_TERMINAL, type Card, readCard, terminalCard } from '../core/card';
import type { Asking, Content, RequestStore } from '../core/request-store';
import { cardOf } from './cards';
import { asyncQuestionCard, type Outgoing, proposedPlanCard } from './cards/asides';
import type { Reply } from './cards/decisions';
import type { Dismissals } from './dismissals';
import { type Ask, type AskEffect, startsItem } from './state/asks';
import type { Item, ServerRequest } from './wire';

const MAX_REMEMBERED = 500;
const SUB_AGENT_HINT =
  'The dialog for a sub-agent stays up after an answer from here. A key pressed in it changes nothing.';

/** The way back to a thread that the relay has joined. */
export interface Responder {
  /** False for a thread that only its parent may write to. */
  takesInput: boolean;
  /** Resolves to false if the request was over. */
  answer(request: ServerRequest, reply: Reply): Promise<boolean>;
  send(message: Outgoing): Promise<void>;
}

export interface Asker {
  id: string;
  isSubAgent: boolean;
  isUnattended: boolean;
  folder(): string;
  /** Absent for a thread outside the daemon. */
  responder?: Responder;
  dismissals: Dismissals;
  onAnswered(key: string): void;
}

type Origin = Pick<Asking<never>, 'askedAt' | 'callId' | 'source'>;

function originOf(ask: Ask): Origin {
  if (ask.kind === 'unknown') return {};
  if (ask.kind !== 'request') return { askedAt: ask.at };
  const { method, params } = ask.request;
  return {
    askedAt: params.startedAtMs ?? undefined,
    callId: (startsItem(ask.request) && params.itemId) || undefined,
    source: { type: method, raw: params },
  };
}

/** Keeps the hub's requests in step with what one thread asks. */
export class ThreadRequests {
  /** The hub's id of each ask, also of those that have ended, since a verdict can come later. */
  private readonly ids = new BoundedMap<string, string>(MAX_REMEMBERED);

  constructor(
    private readonly store: RequestStore,
    private readonly asker: Asker,
  ) {}

  apply(effect: AskEffect): void {
    const id = this.ids.get('ask' in effect ? effect.ask.key : effect.key);
    if (effect.type === 'open') this.open(effect.ask);
    if (!id) return;
    if (effect.type === 'revise') this.store.replace(id, this.contentOf(effect.ask));
    if (effect.type === 'close') this.store.settle(id, effect.resolution);
    if (effect.type === 'verdict') this.store.confirm(id, effect.resolution);
  }

  private open(ask: Ask): void {
    const { id: sessionId, isSubAgent, isUnattended, dismissals } = this.asker;
    const { key, kind } = ask;
    // No terminal puts these to a person for a sub-agent or a script.
    const isAside = kind === 'question' || kind === 'plan';
    if (isAside && (isSubAgent || isUnattended || dismissals.has(key))) return;
    const { id } = this.store.open({ sessionId, key, ...originOf(ask), ...this.contentOf(ask) });
    this.ids.set(key, id);
  }

  private contentOf(ask: Ask): Content<unknown> {
    if (ask.kind === 'unknown') return { card: terminalCard('Codex is asking in its terminal') };
    const { responder, dismissals, onAnswered } = this.asker;
    if (ask.kind === 'request') {
      const redraw = (): Card<Reply> => this.requestCard(ask.request, ask.item);
      const deliver = async (reply: Reply): Promise<boolean> => {
        const isTaken = (await responder?.answer(ask.request, reply)) ?? false;
        if (isTaken) onAnswered(ask.key);
        return isTaken;
      };
      return { card: redraw(), redraw, deliver };
    }
    const card =
      ask.kind === 'plan'
        ? proposedPlanCard(ask.text)
        : asyncQuestionCard(ask.item, ask.unanswered);
    if (!responder?.takesInput)
      return { card: { ...card, details: [], options: [], unanswerable: ANSWER_IN_TERMINAL } };
    const deliver = async (message: Outgoing | undefined): Promise<boolean> => {
      if (message) await responder.send(message);
      else dismissals.add(ask.key);
      onAnswered(ask.key);
      return true;
    };
    return { card, deliver };
  }

  private requestCard({ method, params }: ServerRequest, item: Item | undefined): Card<Reply> {
    const { isSubAgent, responder, folder } = this.asker;
    // Only an environment other than this machine is worth a line on the card.
    const fields = params.environmentId === 'local' ? { ...params, environmentId: null } : params;
    const context = { item, folder: folder(), takesInput: responder?.takesInput ?? false };
    const card = readCard('Codex', params, () => cardOf(method, fields, context));
    const hint = prose('In the terminal', isSubAgent ? SUB_AGENT_HINT : undefined);
    return { ...card, stepId: params.turnId ?? undefined, details: [...card.details, ...hint] };
  }
}
