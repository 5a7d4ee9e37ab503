import type { Ending } from '@/lib/model/session';
import type { Item } from '../wire';
import type { Fact, FactOf } from './fact';

const MAX_ENDED_TURNS = 200;
const MAX_DONE_ITEMS = 5_000;

type Current =
  | { phase: 'resting' }
  /** Codex also opens a turn for `!ls` and `/compact`, so its first other item makes it work. */
  | { phase: 'opening'; id: string; startedAt: number }
  | { phase: 'working'; id: string };

export interface Turns {
  current: Current;
  /** How the latest turn of work ended. */
  ending: Ending | 'idle';
  /** Items that have started and not ended. Only a command outlives its turn. */
  running: { item: Item; turnId?: string }[];
  endedIds: string[];
  doneIds: string[];
}

/** The next state, and the facts that are news: once each, in order, and no turn of mere upkeep. */
type Step = [Turns, Fact[]];

export const NO_TURNS: Turns = {
  current: { phase: 'resting' },
  ending: 'idle',
  running: [],
  endedIds: [],
  doneIds: [],
};

export function openTurnId({ current }: Turns): string | undefined {
  return current.phase === 'resting' ? undefined : current.id;
}

/** The commands that earlier turns left running. */
export function leftRunning(turns: Turns): Item[] {
  const openId = openTurnId(turns);
  return turns.running.filter(({ turnId }) => !openId || turnId !== openId).map(({ item }) => item);
}

export function isUpkeep({ type, source }: Item): boolean {
  return type === 'contextCompaction' || source === 'userShell';
}

function then([turns, news]: Step, next: (turns: Turns) => Step): Step {
  const [after, more] = next(turns);
  return [after, [...news, ...more]];
}

/** A new turn shows that the one before it is over. */
function open(turns: Turns, id: string, at: number): Step {
  const openId = openTurnId(turns);
  if (openId === id || turns.endedIds.includes(id)) return [turns, []];
  const [rested, news] = openId
    ? end(turns, { type: 'turn-ended', turnId: openId, at, ending: 'interrupted' })
    : [turns, []];
  return [{ ...rested, current: { phase: 'opening', id, startedAt: at } }, news];
}

function beginWork(turns: Turns): Step {
  if (turns.current.phase !== 'opening') return [turns, []];
  const { id, startedAt } = turns.current;
  return [
    { ...turns, current: { phase: 'working', id } },
    [{ type: 'turn-started', turnId: id, at: startedAt }],
  ];
}

function end(turns: Turns, fact: FactOf<'turn-ended'>): Step {
  if (openTurnId(turns) !== fact.turnId) return [turns, []];
  // A failure is worth telling even if nothing came before it.
  return then(fact.ending === 'failed' ? beginWork(turns) : [turns, []], (last) => {
    const wasWork = last.current.phase === 'working';
    const next: Turns = {
      ...last,
      current: { phase: 'resting' },
      ending: wasWork ? fact.ending : last.ending,
      running: last.running.filter(({ item }) => item.type === 'commandExecution'),
      endedIds: [...last.endedIds, fact.turnId].slice(-MAX_ENDED_TURNS),
    };
    return [next, wasWork ? [fact] : []];
  });
}

/** An item opens no turn, because it may end long after its own, which the relay may never have seen. */
function onItem(turns: Turns, fact: FactOf<'item'>): Step {
  const { item, turnId, isDone } = fact;
  const isOfOpenTurn = openTurnId(turns) === turnId;
  return then(isOfOpenTurn && !isUpkeep(item) ? beginWork(turns) : [turns, []], (next) => {
    const others = next.running.filter((one) => one.item.id !== item.id);
    if (next.doneIds.includes(item.id)) return [next, []];
    if (isDone) {
      const doneIds = [...next.doneIds, item.id].slice(-MAX_DONE_ITEMS);
      return [{ ...next, running: others, doneIds }, [fact]];
    }
    const isNew = isOfOpenTurn && others.length === next.running.length;
    return isNew ? [{ ...next, running: [...others, { item, turnId }] }, [fact]] : [next, []];
  });
}

/** Codex lists a command only once its process exists, so the open turn's own items all stay. */
function setCommands(turns: Turns, listed: Item[]): Turns {
  const openId = openTurnId(turns);
  const own = turns.running.filter(({ turnId }) => openId && turnId === openId);
  const known = [...turns.doneIds, ...own.map(({ item }) => item.id)];
  const earlier = listed.filter(({ id }) => !known.includes(id)).map((item) => ({ item }));
  return { ...turns, running: [...earlier, ...own] };
}

export function stepTurns(turns: Turns, fact: Fact): Step {
  switch (fact.type) {
    case 'turn-started':
      return open(turns, fact.turnId, fact.at);
    case 'turn-ended':
      return end(turns, fact);
    case 'item':
      return onItem(turns, fact);
    case 'commands':
      return [setCommands(turns, fact.items), []];
    default:
      return [turns, [fact]];
  }
}
