import { expect, test } from 'vitest';
import type { AgentRequest } from '@/lib/model/request';
import { APPROVAL, asking, PLAN } from './testing/requests';
import { type SimulatedCard, SimulatedPage } from './testing/simulated-page';

function pageOf(requests: AgentRequest[], more?: Partial<SimulatedCard>): SimulatedPage {
  const page = new SimulatedPage();
  for (const request of requests) page.arrive(request, more);
  page.wait(1_000);
  return page;
}

/** Presses each key, with this long after it. */
function play(page: SimulatedPage, keys: string[], pause = 500): string[] {
  for (const key of keys) {
    page.press(key);
    page.wait(pause);
  }
  return page.sent.map(({ answer }) => answer.choiceId);
}

const words = (ownWords: string) => ({ picked: [], ownWords });
const picks = (...picked: string[]) => ({ picked, ownWords: '' });

test.each([
  ['a', 600],
  ['a', 350],
  ['Ctrl+Enter', 450],
  ['Ctrl+Enter', 200],
])('ten presses of %s, %i ms apart, answer ten approvals', (key, pause) => {
  const page = pageOf(Array(10).fill(APPROVAL));
  for (let presses = 0; presses < 10; presses++) {
    play(page, [key], pause);
    // The server is slower than the person.
    if (presses > 1) page.leave(page.cards[0]);
  }
  expect(page.sent.map(({ card }) => Number(card.id))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
});

test('a key that bounces, or is held, answers one card', () => {
  const page = pageOf([PLAN, PLAN]);
  play(page, ['Enter', 'Enter'], 60);
  page.wait(500);
  page.press('Enter', true);
  expect(page.sent).toHaveLength(1);
  expect(page.notice).toContain('counts once');
});

test.each([0, 1_000, 5_000])('a digit that moved on is final, %i ms later', (pause) => {
  const page = pageOf([asking({}, { options: [] })]);
  play(page, ['1'], pause);
  play(page, [...'8080', 'Enter'], 50);
  expect(page.sent[0].answer.replies).toEqual([picks('A'), words('8080')]);
});

test.each([
  [[{}], '3.1.0', [words('3.1.0')]],
  [[{}], '12', [words('12')]],
  [[{}], '2 days', [words('2 days')]],
  [[{ multiple: true }], '13', [picks('A', 'C')]],
  [[{ multiple: true }], '13.5', [words('13.5')]],
  [[{ allowsOwnWords: false }], '12', [picks('B')]],
  [[{}, { multiple: true }], '213', [picks('B'), picks('A', 'C')]],
  [[{}, {}], '11024', [picks('A'), words('1024')]],
])('on %j, typing %s sends %j', (questions, text, replies) => {
  const page = pageOf([asking(...questions)]);
  play(page, [...text, 'Enter'], 100);
  expect(page.sent[0].answer.replies).toEqual(replies);
});

test('after a pause, a digit changes the pick', () => {
  const page = pageOf([asking({})]);
  play(page, ['1', '2', 'Enter'], 2_000);
  expect(page.sent[0].answer.replies).toEqual([picks('B')]);
});

test('text after an answer goes whole to the next card, while that answer is on its way', () => {
  const page = pageOf([asking({}), asking({})]);
  play(page, [...'Lisbon', 'Enter', ...'blue-green', 'Enter'], 0);
  expect(page.sent.map(({ answer }) => answer.replies)).toEqual([
    [words('Lisbon')],
    [words('blue-green')],
  ]);
});

test('text that began with no card for it does not end on one that arrives', () => {
  const page = pageOf([]);
  page.type('blue-', 100);
  const card = page.arrive(asking({}));
  page.type('green', 100);
  expect(card.draft).toEqual({});
  expect(page.notice).toContain('typing');
});

test.each(['Enter', 'Ctrl+Enter', 'Ctrl+Shift+Enter'])(
  'neither %s nor a click approves a plan over an objection',
  (key) => {
    const page = pageOf([PLAN]);
    expect(play(page, [...'Leave it', 'Escape', key])).toEqual([]);
    expect(page.notice).toContain('you wrote a note');
    page.click(page.cards[0], 'yes', 'button');
    page.click(page.cards[0], 'yes', 'pointer');
    play(page, ['Delete']);
    expect(page.sent.map(({ answer }) => answer)).toEqual([{ choiceId: 'no', note: 'Leave it' }]);
  },
);

test.each(['a', 'Ctrl+Enter'])('a dangerous command takes %s and then Enter', (key) => {
  const page = pageOf([APPROVAL], { dangers: ['Deletes recursively'] });
  expect(play(page, [key, key, key])).toEqual([]);
  expect(page.notice).toMatch(/^Deletes recursively. Press Enter/);
  expect(play(page, ['Escape', 'Enter'])).toEqual([]);
  expect(play(page, [key, 'Enter'])).toEqual(['yes']);
});

test('G offers each lasting grant in turn, and Enter gives it once it could be read', () => {
  const page = pageOf([APPROVAL]);
  play(page, ['g']);
  expect(page.notice).toContain('“session”');
  expect(play(page, ['g', 'Enter'], 350)).toEqual([]);
  expect(play(page, ['Enter'])).toEqual(['always']);
});

test.each(['already done', 'do not', 'go on', 'a b', 'add', 'dad'])(
  'typing “%s” and any Enter on an approval answers nothing',
  (text) => {
    const page = pageOf([APPROVAL]);
    expect(play(page, [...text, 'Enter', 'Ctrl+Enter'], 200)).toEqual([]);
  },
);

test.each(['xd', ' a', '?a'])(
  '“%s” on an approval is typing, unless a pause divides it',
  (text) => {
    const page = pageOf([APPROVAL]);
    page.type(text, 200);
    page.wait(2_000);
    expect(page.sent).toEqual([]);
    expect(play(pageOf([APPROVAL]), [...text], 500)).toHaveLength(1);
  },
);

test('a press meant for a card that went elsewhere does not answer the next', () => {
  const page = pageOf([APPROVAL, APPROVAL, APPROVAL]);
  page.press('a');
  page.leave(page.cards[0]);
  page.wait(1_000);
  expect(page.notice).toContain('has gone');
  page.leave(page.cards[0]);
  page.wait(50);
  expect(play(page, ['Ctrl+Enter'])).toEqual([]);
  expect(play(page, ['Ctrl+Enter'])).toEqual(['yes']);
});

test('a card that moves refuses a click, and takes a key', () => {
  const page = pageOf([APPROVAL, APPROVAL]);
  page.leave(page.cards[1]);
  page.click(page.cards[0], 'yes');
  expect(page.notice).toContain('moved');
  expect(play(page, ['Ctrl+Enter'])).toEqual(['yes']);
});
