import type { Resolution } from '@/lib/model/resolution';
import { textOf } from '@/lib/records/codex/items';
import { readQuestionReply } from '@/lib/records/codex/question-reply';
import type { Item, ServerRequest } from '../wire';
import type { Fact, FactOf } from './fact';
import type { Turns } from './turns';

/** What the terminal sends for a yes to “Implement this plan?”. */
export const IMPLEMENT_PLAN = 'Implement the plan.';
/** Begins the id of each message that the relay sends. */
export const MESSAGE_PREFIX = 'session-companion-';
const MAX_REMEMBERED = 200;

/** Something that a person is asked. Its key holds across a restart of the relay. */
export type Ask = { key: string } & (
  | { kind: 'request'; request: ServerRequest; item?: Item }
  /** A question that does not pause the turn. `unanswered` are indexes of the item's questions. */
  | { kind: 'question'; turnId: string; at: number; item: Item; unanswered: number[] }
  /** The terminal's own “Implement this plan?”. */
  | { kind: 'plan'; turnId: string; at: number; text: string }
  /** Codex says that it waits, and has sent no request that we know. */
  | { kind: 'unknown' }
);

/** Codex does not say how an approval was answered. Only what it then does shows that. */
interface Verdict {
  key: string;
  itemId: string;
  shownBy: 'item-end' | 'typing';
}

export interface Asks {
  open: Ask[];
  awaited: Verdict[];
  /** Each subscription replays the open requests, and a replay can be overtaken by the end. */
  resolvedIds: ServerRequest['id'][];
  /** A plan is put to the person only when its turn has finished. */
  proposal?: { turnId: string; item: Item };
  unknownCount: number;
}

export type AskEffect =
  | { type: 'open' | 'revise'; ask: Ask }
  | { type: 'close'; key: string; resolution?: Resolution }
  /** Says how an ask ended, which may have closed before. */
  | { type: 'verdict'; key: string; resolution: Resolution };

type Step = [Asks, AskEffect[]];

export const NO_ASKS: Asks = { open: [], awaited: [], resolvedIds: [], unknownCount: 0 };

/** Whether the request decides if its item runs at all. Others are raised by an item that runs. */
export function startsItem({ params }: ServerRequest): boolean {
  return !params.approvalId && !params.networkApprovalContext && params.kind !== 'writeStdin';
}

function verdictOn(key: string, request: ServerRequest): Verdict[] {
  const { itemId, kind } = request.params;
  if (!itemId) return [];
  if (kind === 'writeStdin') return [{ key, itemId, shownBy: 'typing' }];
  const isOfItem = /^item\/(commandExecution|fileChange)\//.test(request.method);
  return isOfItem && startsItem(request) ? [{ key, itemId, shownBy: 'item-end' }] : [];
}

function add([asks, effects]: Step, ask: Ask): Step {
  return [{ ...asks, open: [...asks.open, ask] }, [...effects, { type: 'open', ask }]];
}

/** `fate` gives what takes an ask's place: a new version of it, or how it ended. */
function review(
  [asks, earlier]: Step,
  fate: (ask: Ask) => Ask | { resolution?: Resolution },
): Step {
  const open: Ask[] = [];
  const effects = [...earlier];
  for (const old of asks.open) {
    const next = fate(old);
    if ('key' in next) open.push(next);
    else effects.push({ type: 'close', key: old.key, ...next });
    if ('key' in next && next !== old) effects.push({ type: 'revise', ask: next });
  }
  return [{ ...asks, open }, effects];
}

function decide(
  [asks, effects]: Step,
  isShown: (verdict: Verdict) => boolean,
  resolution?: Resolution,
): Step {
  const verdicts = asks.awaited
    .filter(isShown)
    .flatMap(({ key }): AskEffect[] => (resolution ? [{ type: 'verdict', key, resolution }] : []));
  const awaited = asks.awaited.filter((verdict) => !isShown(verdict));
  return [{ ...asks, awaited }, [...effects, ...verdicts]];
}

function onRequest(asks: Asks, request: ServerRequest, turns: Turns): Step {
  const { id, params } = request;
  const key = JSON.stringify([id, params.turnId ?? params, params.itemId]);
  if (asks.resolvedIds.includes(id) || asks.open.some((ask) => ask.key === key)) return [asks, []];
  const own = verdictOn(key, request);
  // What an item does next speaks only of its latest approval.
  const earlier = asks.awaited.filter((old) =>
    own.every(({ itemId, shownBy }) => itemId !== old.itemId || shownBy !== old.shownBy),
  );
  const awaited = [...earlier, ...own].slice(-MAX_REMEMBERED);
  const item = turns.running.find((one) => one.item.id === params.itemId)?.item;
  const explained = review([{ ...asks, awaited }, []], (ask) =>
    ask.kind === 'unknown' ? {} : ask,
  );
  return add(explained, { kind: 'request', key, request, item });
}

function onUserMessage(asks: Asks, { item, turnId }: FactOf<'item'>): Step {
  const text = textOf(item.content);
  const answers = readQuestionReply(text);
  return review([asks, []], (ask) => {
    if (ask.kind === 'plan')
      return { resolution: text === IMPLEMENT_PLAN ? 'approved' : 'changes-requested' };
    if (ask.kind !== 'question') return ask;
    // The terminal keeps its question when a browser adds to the same turn.
    const isAside = turnId === ask.turnId && item.clientId?.startsWith(MESSAGE_PREFIX);
    if (!answers) return isAside ? ask : { resolution: 'skipped' };
    const unanswered = ask.unanswered.filter((open) =>
      answers.every(({ itemId, index = open }) => itemId !== ask.item.id || index !== open),
    );
    if (unanswered.length === 0) return { resolution: 'answered' };
    return unanswered.length < ask.unanswered.length ? { ...ask, unanswered } : ask;
  });
}

/** A failure without an exit code may have been allowed or not. */
function resolutionOf({ status, exitCode }: Item): Resolution | undefined {
  if (status === 'declined') return 'denied-or-stopped';
  return status === 'completed' || typeof exitCode === 'number' ? 'allowed' : undefined;
}

function onItem(asks: Asks, fact: FactOf<'item'>): Step {
  const { item, turnId, at, isDone } = fact;
  if (!isDone) {
    // An edit's diff is in its item, which a late subscriber may learn of after the request.
    return review([asks, []], (ask) =>
      ask.kind === 'request' && ask.request.params.itemId === item.id ? { ...ask, item } : ask,
    );
  }
  if (item.type === 'userMessage') return onUserMessage(asks, fact);
  if (item.type === 'plan') return [{ ...asks, proposal: { turnId, item } }, []];
  if (item.questions?.length) {
    const unanswered = [...item.questions.keys()];
    const key = JSON.stringify([turnId, item.id]);
    return add([asks, []], { kind: 'question', key, turnId, at, item, unanswered });
  }
  const isShown = ({ itemId, shownBy }: Verdict): boolean =>
    itemId === item.id && shownBy === 'item-end';
  return decide([asks, []], isShown, resolutionOf(item));
}

/** A model often ends its turn right after it has asked, so only a stop withdraws its question. */
function onTurnEnd({ proposal, ...asks }: Asks, fact: FactOf<'turn-ended'>): Step {
  const { turnId, at, ending } = fact;
  const isCutShort = ending === 'stopped' || ending === 'interrupted';
  // The terminal's only no to typing is one that stops the turn.
  const untyped = ending === 'stopped' ? 'denied-or-stopped' : undefined;
  const ended = review(
    decide([asks, []], ({ shownBy }) => shownBy === 'typing', untyped),
    (ask) => (ask.kind === 'question' && isCutShort ? { resolution: 'withdrawn' } : ask),
  );
  if (ending !== 'finished' || proposal?.turnId !== turnId) return ended;
  const key = JSON.stringify([turnId, 'plan']);
  return add(ended, { kind: 'plan', key, turnId, at, text: proposal.item.text ?? '' });
}

/** `fact` must be news, as `stepTurns` passes it on. */
export function stepAsks(asks: Asks, fact: Fact, turns: Turns): Step {
  const same: Step = [asks, []];
  switch (fact.type) {
    case 'request':
      return onRequest(asks, fact.request, turns);
    case 'resolved': {
      const resolvedIds = [...asks.resolvedIds, fact.requestId].slice(-MAX_REMEMBERED);
      return review([{ ...asks, resolvedIds }, []], (ask) =>
        ask.kind === 'request' && ask.request.id === fact.requestId ? {} : ask,
      );
    }
    case 'left':
      return review(same, (ask) => (ask.kind === 'request' ? {} : ask));
    case 'item':
      return onItem(asks, fact);
    case 'typed':
      return decide(
        same,
        (one) => one.itemId === fact.itemId && one.shownBy === 'typing',
        'allowed',
      );
    case 'turn-ended':
      return onTurnEnd(asks, fact);
    case 'answered':
      return review(
        decide(same, ({ key, shownBy }) => key === fact.key && shownBy === 'typing'),
        (ask) => (ask.key === fact.key ? {} : ask),
      );
    case 'plan-moved':
      return review(same, (ask) =>
        ask.kind === 'plan' && ask.text.trim() === fact.text.trim()
          ? { resolution: 'approved' }
          : ask,
      );
    case 'overdue': {
      const key = JSON.stringify([turns.endedIds.at(-1), 'unknown', asks.unknownCount]);
      return add([{ ...asks, unknownCount: asks.unknownCount + 1 }, []], { kind: 'unknown', key });
    }
    case 'status':
      return review(same, (ask) =>
        ask.kind === 'unknown' && fact.status !== 'waiting' ? {} : ask,
      );
    default:
      return same;
  }
}
