import type { CommandPress, Gesture, Run } from './run';

const SAYS_YES = /^(Allowed|Answered|Plan approved)/;
const SAYS_NO = /^(Denied|Skipped|Declined|Changes requested)/;

const repeated = (items: string[]) => items.filter((item, index) => items.indexOf(item) < index);
const missing = (items: string[], from: string[]) => items.filter((item) => !from.includes(item));
const keysOf = (items: { key: string }[]) => items.map(({ key }) => key);
const sessionOf = (key: string) => key.split('/')[1];
const isDone = ({ result }: Gesture | CommandPress) => result?.status === 'done';

/** The gestures of which only one account can be true. */
function decided({ gestures, endings }: Run) {
  return gestures.filter(({ key, yes }) => endings.get(key)?.tookAfterwards?.yes !== yes);
}

/** The rows of History of which only one account can be true, each with its request's ending. */
function rows({ decisions, endings }: Run) {
  return decisions.flatMap((row) => {
    const ending = endings.get(row.key);
    const late = ending?.tookAfterwards;
    const isEither = late && (late.yes ? SAYS_YES : SAYS_NO).test(row.decision);
    return ending && !isEither ? { ...row, ending } : [];
  });
}

/** The gestures whose writes gave a request this answer: its own, or a no in its session. */
function writesBehind({ gestures }: Run, key: string, yes: boolean) {
  return gestures.filter(
    (gesture) =>
      gesture.attempts > 0 &&
      gesture.yes === yes &&
      (gesture.key === key || (!yes && sessionOf(gesture.key) === sessionOf(key))),
  );
}

/** Each promise of the engine, as a search for whatever breaks it. */
export const CHECKS = {
  'every request that waits has a card': (run) => missing(run.waiting, keysOf(run.cards)),
  'every card is of a request that waits, and its only one': ({ cards, waiting }) => [
    ...missing(keysOf(cards), waiting),
    ...repeated(keysOf(cards)),
  ],
  'every card can be answered': ({ cards }) => cards.filter(({ canAnswer }) => !canAnswer),
  'the badge has the count': ({ badge, waiting }) =>
    badge === String(waiting.length || '') ? [] : [badge],

  'a request alerts once': ({ alerted }) => repeated(alerted),
  'no alert outlasts its request': ({ onScreen, waiting }) => missing(onScreen, waiting),
  'the summary stands for the requests without an alert': ({ hasSummary, onScreen, waiting }) =>
    hasSummary === onScreen.length < waiting.length ? [] : [{ hasSummary }],

  'nothing is written without a gesture': ({ unprompted }) => unprompted,
  'an answer or a stop is written once': ({ gestures, commands }) =>
    [...gestures, ...commands.filter(({ text }) => !text)].filter(({ attempts }) => attempts > 1),
  'every press has a result': ({ gestures, commands }) =>
    [...gestures, ...commands].filter(({ result, wasCutOff }) => !result && !wasCutOff),
  'an answer reported as done is what the server did': (run) =>
    decided(run).filter((gesture) => {
      const ending = run.endings.get(gesture.key);
      // A stop is a "no" to servers that report the two alike.
      return isDone(gesture) && (!ending || (ending.yes ?? false) !== gesture.yes);
    }),
  'an answer reported as done has a write behind it': (run) =>
    decided(run).filter(
      (gesture) => isDone(gesture) && writesBehind(run, gesture.key, gesture.yes).length === 0,
    ),
  'an answer that was taken is not reported as unused': (run) =>
    decided(run).filter(
      (gesture) =>
        run.endings.get(gesture.key)?.by === gesture &&
        ['failed', 'gone'].includes(gesture.result?.status ?? ''),
    ),

  'History has a request once': ({ decisions }) => repeated(keysOf(decisions)),
  'History has every request that was shown and has ended': ({ shown, endings, decisions }) =>
    missing(
      [...shown].filter((key) => endings.has(key)),
      keysOf(decisions),
    ),
  'History has only requests that have ended': ({ decisions, endings }) =>
    decisions.filter(({ key }) => !endings.has(key)),
  'History says yes only of a yes': (run) =>
    rows(run).filter(({ decision, ending }) => SAYS_YES.test(decision) && !ending.yes),
  'History does not say no of a yes': (run) =>
    rows(run).filter(({ decision, ending }) => SAYS_NO.test(decision) && ending.yes),
  'History says “here” of our only answer': (run) =>
    rows(run).filter(({ key, where, ending }) => {
      const own = run.gestures.filter((gesture) => gesture.key === key && gesture.attempts > 0);
      return ending.by && own.length === 1 && where !== 'here';
    }),
  // A server that drops repeats cannot tell our answer from the same one given just before.
  'History says “here” only of an answer that we wrote': (run) =>
    rows(run).filter(
      ({ key, where, unconfirmed, ending }) =>
        where === 'here' && !unconfirmed && writesBehind(run, key, !!ending.yes).length === 0,
    ),

  'a message arrives once': ({ heard }) => repeated(heard),
  'a command reported as done has arrived': ({ commands, heard }) =>
    commands
      .filter(isDone)
      .filter(({ text, hasArrived }) => (text ? !heard.includes(text) : !hasArrived)),
  'a message reported as not sent has not arrived': ({ commands, heard }) =>
    heard.filter(
      (text) => commands.findLast((press) => press.text === text)?.result?.status === 'failed',
    ),
  'a command that went wrong is announced': ({ commands }) =>
    commands.filter(
      ({ result, wasAnnounced }) =>
        (result?.status === 'failed' || result?.status === 'unknown') && !wasAnnounced,
    ),
  'a draft is erased only if it has arrived': ({ delivered, heard }) => missing(delivered, heard),
  'a draft reported as sent is erased': ({ commands, delivered }) =>
    missing(
      commands.flatMap((press) => (isDone(press) && press.hadTime && press.text) || []),
      delivered,
    ),

  'the last turn waits until it is dealt with': ({ expectedTurn, turns }) => {
    const expected = expectedTurn ? [expectedTurn] : [];
    const found = turns.map(({ message }) => message);
    return expectedTurn === undefined || String(found) === String(expected)
      ? []
      : [{ expected, found }];
  },
  'a turn is listed once': ({ listedTurns, endedTurns }) =>
    listedTurns > endedTurns ? [{ listedTurns, endedTurns }] : [],
} satisfies Record<string, (run: Run) => unknown[]>;

/** By promise, what breaks it. Empty if all hold. */
export function breachesOf(run: Run): Record<string, unknown[]> {
  const found = Object.entries(CHECKS).map(([promise, check]) => [promise, check(run)] as const);
  return Object.fromEntries(found.filter(([, breaches]) => breaches.length > 0));
}
