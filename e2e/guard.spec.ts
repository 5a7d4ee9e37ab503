import fc from 'fast-check';
import type { WaitingRequest } from '../lib/model/inbox';
import type { AgentRequest } from '../lib/model/request';
import { button, expect, test } from './support/fixtures';
import { marker, witnessScreen } from './support/screen-witness';
import {
  command,
  form,
  lines,
  questions,
  ScriptedInbox,
  waitingFor,
} from './support/scripted-inbox';

const marked = (name: string, amount: number, prefix = '') =>
  lines(amount, (line) => `${prefix}${marker(name, line)}`);

/** Requests of every shape, with a marker on each line. */
const SHAPES = {
  short: (name) => command(marked(name, 1, 'echo ')),
  folded: (name) => command(marked(name, 30, 'echo ')),
  rewrite: (name) => ({
    details: [{ type: 'change', path: 'a.txt', before: null, after: marked(name, 60) }],
  }),
  plan: (name) => ({ kind: 'plan', revision: 1, markdown: marked(name, 80, '- ') }),
  question: (name) => questions({ text: marked(name, 1) }),
  tallQuestion: (name) => questions({ text: marked(name, 45) }),
  tallForm: (name) =>
    form(
      { key: 'name', label: 'Name', type: 'text', required: false },
      ...marked(name, 20)
        .split('\n')
        .map((key) => ({ key, label: key, type: 'boolean', required: true }) as const),
    ),
} satisfies Record<string, (name: string) => Partial<AgentRequest>>;

test('every route shows all of a request before it answers', async ({ extension }) => {
  const inbox = await ScriptedInbox.openPaused(extension, []);
  const { page, answers } = inbox;
  const witness = await witnessScreen(page);
  const press = (key: string) => () => page.keyboard.press(key);
  const click = (name: string) => () => button(page, name).click();
  const onButton = (name: string) => () => button(page, name).press('Enter');
  const many = (name: string, stepId?: string) =>
    Array.from({ length: 14 }, (_, index) =>
      waitingFor(name, { ...SHAPES.short(`${name}${index}`), stepId }),
    );

  const routes: [WaitingRequest[], () => Promise<void>, opens?: string][] = [
    [[waitingFor('A', SHAPES.folded('A'))], press('a')],
    [[waitingFor('B', SHAPES.rewrite('B'))], click('Allow once')],
    [[waitingFor('C', SHAPES.plan('C'))], onButton('Approve plan')],
    [[waitingFor('D', SHAPES.tallQuestion('D'))], press('Delete')],
    [[waitingFor('E', SHAPES.tallForm('E'))], press('Enter')],
    [many('F', 'step'), onButton('Allow all 14')],
    [many('G'), onButton('Allow all 14'), 'b'],
  ];
  for (const [waiting, gesture, opens] of routes) {
    answers.length = 0;
    await inbox.update({ put: waiting });
    if (opens) await page.keyboard.press(opens);
    await expect(page.locator(opens ? '.batch' : 'article').first()).toBeVisible();
    await expect(page.locator('[data-loading]')).toHaveCount(0);
    let presses = 0;
    for (await inbox.pause(); await page.getByRole('article').count(); presses++) {
      expect(presses).toBeLessThan(9);
      await gesture();
      await inbox.pause();
      if (answers.length > 0) await expect(page.getByRole('article')).toHaveCount(0);
    }
    expect(presses).toBeGreaterThan(1);
    for (const item of waiting) expect(await witness.unseen(item)).toEqual([]);
  }
});

test('past a few screens, a choice of its own accepts the rest unread', async ({ extension }) => {
  const long = waitingFor('Long', command(lines(400, (line) => `echo ${line}`)));
  const inbox = await ScriptedInbox.open(extension, [long]);
  const { page } = inbox;
  await expect(page.getByRole('button', { name: 'unread' })).toHaveCount(0);
  await button(page, 'Allow once').click();
  await expect(button(page, 'Allow once')).toBeInViewport();
  expect(inbox.answers).toEqual([]);
  await page.getByRole('button', { name: /^Accept with 3\d\d lines unread$/ }).click();
  await expect
    .poll(() => inbox.answers)
    .toEqual([{ key: long.key, answer: { choiceId: 'yes', fingerprint: long.fingerprint } }]);
});

const PHRASES = [
  'already done',
  'do not run',
  'a b',
  'bad',
  '3.1.0-rc',
  '/srv',
  '{"ok": 1}',
  '4 EUR',
];
const KEYS = ['a', 'a', 'Enter', 'Enter', 'Delete', 'ArrowDown', 'ArrowUp', 'Tab', 'End', 'x', 'b'];

const step = fc.record({
  action: fc.oneof(
    { weight: 5, arbitrary: fc.record({ press: fc.constantFrom(...KEYS, 'Escape') }) },
    { weight: 4, arbitrary: fc.record({ type: fc.constantFrom(...PHRASES) }) },
    { weight: 4, arbitrary: fc.record({ click: fc.nat(5) }) },
    fc.record({ arrive: fc.constantFrom(...Object.values(SHAPES)) }),
    fc.record({ leave: fc.nat(5) }),
    fc.record({ scroll: fc.integer({ min: -900, max: 900 }) }),
  ),
  waitsAfter: fc.constantFrom(true, true, true, false),
});

test('whatever the keys, clicks and arrivals, no yes is unseen and no text is lost', async ({
  extension,
}) => {
  test.slow();
  const inbox = await ScriptedInbox.openPaused(extension, []);
  const { page, answers } = inbox;
  const witness = await witnessScreen(page);
  const all: WaitingRequest[] = [];
  const typed: { text: string; key: string }[] = [];
  /** A later key may discard such a text, as a person may. */
  const handedBack = new Set<string>();
  const valuesOf = (boxes: string) =>
    page.locator(boxes).evaluateAll((all) => all.map((box) => (box as HTMLTextAreaElement).value));
  const cardKeys = () =>
    page.locator('article').evaluateAll((cards) => cards.map(({ dataset }) => dataset.key ?? ''));

  async function arrive(shape: (name: string) => Partial<AgentRequest>): Promise<void> {
    const name = `P${all.length}`;
    all.push(waitingFor(name, shape(name)));
    await inbox.update({ put: all.slice(-1) });
  }

  async function press(key: string): Promise<void> {
    await page.keyboard.press(key);
    // With the caret left in mid-text, later keys would rightly change what was typed before.
    if (key === 'ArrowUp' && (await page.locator('textarea:focus').count()))
      await page.keyboard.press('Control+End');
  }

  async function type(text: string): Promise<void> {
    const focused = await page.evaluate(
      () => document.activeElement?.closest('article')?.dataset.key,
    );
    const { request } = all.find(({ key }) => key === focused) ?? {};
    const before = await page.locator('[aria-busy=true]').count();
    const answered = answers.length;
    await page.keyboard.type(text);
    if (request?.kind === 'question' || request?.kind === 'form') {
      if (await page.locator(':is(textarea, input):focus').count())
        typed.push({ text, key: focused ?? '' });
      else await expect(page.getByRole('status').filter({ hasText: /^Ignored/ })).toBeVisible();
    }
    if (request && before === 0) expect(answers.slice(answered), text).toEqual([]);
  }

  async function click(index: number): Promise<void> {
    // Straight to the button, as with a scroll bar, past whatever lies before it.
    const targets = page.locator(':is(dialog, main:not(:has(dialog))) [data-role=accept]');
    const amount = await targets.count();
    if (amount === 0) return;
    await targets.nth(index % amount).focus();
    await witness.look();
    await page.evaluate(() => (document.activeElement as HTMLElement).click());
  }

  const shapes = Object.values(SHAPES);
  const steps = fc.sample(step, {
    numRuns: Number(process.env.GUARD_STEPS ?? 200),
    seed: Number(process.env.GUARD_SEED ?? 11),
  });
  for (const [index, { action, waitsAfter }] of steps.entries()) {
    const keys = await cardKeys();
    if (keys.length < 3) await arrive(shapes[all.length % shapes.length]);
    if ('press' in action) await press(action.press);
    if ('type' in action) await type(`${action.type} #${index}.`);
    if ('click' in action) await click(action.click);
    if ('arrive' in action) await arrive(action.arrive);
    if ('leave' in action) await inbox.update({ remove: [keys[action.leave % keys.length]] });
    if ('scroll' in action)
      await page.getByRole('main').evaluate((main, by) => main.scrollBy(0, by), action.scroll);
    await witness.look();
    if (waitsAfter) await inbox.pause();
    for (const text of await valuesOf('[aria-label="Unsent text"]')) handedBack.add(text);
  }

  const accepted = all.filter(({ key }) =>
    answers.some((sent) => sent.key === key && sent.answer.choiceId === 'yes'),
  );
  for (const item of accepted) expect(await witness.unseen(item)).toEqual([]);

  const boxes = [...handedBack, ...(await valuesOf('textarea'))];
  const stored = await extension.stored();
  for (const { text, key } of typed) {
    // Once an answer is taken, it is the worker that hands back the rest of the stored draft.
    const sent = answers.findLast((answer) => answer.key === key)?.answer;
    const carried = sent?.choiceId === 'yes' ? sent : sent && stored[`draft:${key}`];
    expect(JSON.stringify(carried ?? boxes)).toContain(JSON.stringify(text).slice(1, -1));
  }
  // Or the run would have shown nothing.
  expect(Math.min(accepted.length, typed.length)).toBeGreaterThan(5);
});
