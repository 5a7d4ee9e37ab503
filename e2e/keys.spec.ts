import type { WaitingRequest } from '../lib/model/inbox';
import type { Choice } from '../lib/model/request';
import type { TalosSession } from './servers/talos/session';
import { button, card, expect, steady, streamed, test } from './support/fixtures';
import { DATABASE, edit, RELEASE_NAME, TARGETS } from './support/requests';
import {
  command,
  form,
  lines,
  questions,
  ScriptedInbox,
  waitingFor,
} from './support/scripted-inbox';

const UNSENT = { name: 'Unsent text' };

test('ten mixed requests and five turns are cleared by keyboard alone, with no press lost', async ({
  extension,
  talos,
}) => {
  const replies: string[] = [];
  for (let index = 0; index < 5; index++) {
    const session = await streamed(talos.start(`Turn ${index}`));
    session.onMessage = (text) => replies.push(text);
    session.finish(`Part ${index} is done.`);
    await expect.poll(() => extension.tooltip()).toContain(`Your turn in ${index + 1} `);
  }
  const script = `cat > notes.txt <<'END'\n${lines(12, (line) => `line ${line}`)}\nEND`;
  const title = { type: 'object', required: ['title'], properties: { title: { type: 'string' } } };
  const requests: [(session: TalosSession) => unknown, keys: string[], sent: object][] = [
    [(s) => s.approval('npm test'), ['a'], { approvato: true }],
    [(s) => s.approval('npm publish'), ['d'], { approvato: false }],
    [
      (s) => s.question(DATABASE, RELEASE_NAME),
      ['2', ...'8080', 'Enter'],
      { answers: { database: 'Postgres', name: '8080' } },
    ],
    [(s) => s.approval(edit('a.ts', 'a\n', 'b\n')), ['Control+Enter'], { approvato: true }],
    [(s) => s.approval('git push --force'), ['a', 'Enter'], { approvato: true }],
    [
      (s) => s.plan('# Move the orders'),
      [...'Not the API', 'Control+Enter'],
      { feedback: 'Not the API' },
    ],
    [
      (s) => s.question(TARGETS),
      ['1', '3', 'Enter'],
      { answers: { targets: ['Linux', 'Windows'] } },
    ],
    [(s) => s.approval(script), ['a'], { approvato: true }],
    [
      (s) => s.elicit({ message: 'Name it.', requestedSchema: title }),
      [...'VAT', 'Enter'],
      { content: { title: 'VAT' } },
    ],
    [(s) => s.plan('# Ship it'), ['Enter'], {}],
  ];
  const sessions: TalosSession[] = [];
  for (const [index, [ask]] of requests.entries()) {
    sessions.push(
      talos.start(index < 2 ? 'Twin' : `Agent ${index}`, { project: `project-${index}` }),
    );
    ask(sessions[index]);
    await extension.expectBadge(String(index + 1));
  }

  const popup = await extension.openPopup();
  const rows = popup.getByRole('navigation', { name: 'Waiting' }).getByRole('link');
  await expect(rows).toHaveText(
    sessions.map(({ title }, index) => new RegExp(`${title} project-${index} \\d+ `)),
  );
  await expect(rows.last()).toBeInViewport({ ratio: 1 });
  await expect(rows.nth(4)).toContainText('git push --force Force-pushes');
  await expect(popup.locator('[data-loading], article .unformatted')).toHaveCount(0);
  const said = await popup.getByRole('status').evaluateHandle((status) => {
    const all: string[] = [];
    const options = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => all.push(status.textContent)).observe(status, options);
    return all;
  });

  const turns = [['Delete'], [...'Go on', 'Enter'], ['Delete'], [...'2 more', 'Enter'], ['Delete']];
  const cards = popup.locator('[data-key]');
  const yes = cards.first().locator('[data-role=accept]');
  for (const [index, keys] of [...requests.map(([, keys]) => keys), ...turns].entries()) {
    await expect(cards.first()).toBeFocused();
    for (const [at, key] of keys.entries()) {
      if (at === 0 || key.includes('Enter')) await expect(yes).toBeEnabled();
      await popup.keyboard.press(key);
    }
    await expect(cards).toHaveCount(14 - index);
  }
  await expect(popup.locator('.empty')).toBeFocused();
  expect(talos.accepted.slice(0, 10)).toMatchObject(
    requests.map(([, , body], index) => ({ sessionId: sessions[index].id, body })),
  );
  expect(replies).toEqual(['Go on', '2 more']);
  expect((await said.jsonValue()).filter((text) => !/^(Sent|Force-pushes|$)/.test(text))).toEqual(
    [],
  );
});

test('keys at a practised pace, while the server has yet to take a single answer', async ({
  extension,
}) => {
  const inbox = await ScriptedInbox.openPaused(extension, []);
  const { page, answers } = inbox;
  const status = page.getByRole('status');
  inbox.onAnswer = () => new Promise(() => {});
  let shown: WaitingRequest[] = [];
  async function show(...waiting: WaitingRequest[]): Promise<void> {
    await inbox.update({ put: waiting, remove: shown.map(({ key }) => key) });
    await expect(page.locator('.unformatted')).toHaveCount(0);
    await inbox.pause();
    shown = waiting;
    answers.length = 0;
  }
  async function play(keys: string[], pause = 600): Promise<void> {
    for (const key of keys) {
      await page.keyboard.press(key);
      await page.clock.runFor(pause);
    }
  }
  const expectSent = (...sent: object[]) =>
    expect.poll(() => answers.map(({ answer }) => answer)).toMatchObject(sent);

  for (const [key, pause] of [
    ['a', 600],
    ['Control+Enter', 450],
  ] as const) {
    await show(...Array.from({ length: 10 }, (_, n) => waitingFor(`Agent ${n}`, command('make'))));
    await play(Array(10).fill(key), pause);
    await expect.poll(() => answers.map(({ key }) => key)).toEqual(shown.map(({ key }) => key));
  }

  await show(...['City', 'Method'].map((name) => waitingFor(name, questions({ options: [] }))));
  await page.keyboard.type('Lisbon\nblue-green\n');
  await expectSent(...['Lisbon', 'blue-green'].map((ownWords) => ({ replies: [{ ownWords }] })));

  const choices: Choice[] = [
    { id: 'yes', label: 'Allow once', role: 'accept' },
    {
      id: 'no',
      label: 'Deny',
      role: 'refuse',
      note: { label: 'Why', required: false, maxLength: 99 },
    },
    { id: 'always', label: 'Always allow', role: 'other', consequence: 'Covers make, for good.' },
  ];
  await show(
    waitingFor('Risky', command('rm -rf ~/work'), { dangers: ['Deletes recursively'] }),
    waitingFor('Lasting', { ...command('make'), choices }),
    waitingFor('Plan', { kind: 'plan', revision: 1, markdown: 'Do it.', choices }),
  );
  await play(['a', 'a', 'Control+Enter']);
  await expect(status).toHaveText(/^Deletes recursively. Press Enter for “Allow once”/);
  await page.keyboard.type('typing');
  await inbox.pause();
  await play(['Enter']);
  await expect(status).toContainText('A or Ctrl+Enter allows');
  await play(['a', 'Enter', 'g'], 800);
  await expect(card(page, 'Lasting').getByText('Covers make, for good.')).toBeInViewport();
  await expectSent({ choiceId: 'yes' });
  await play(['Enter', ...'No', 'Escape', 'Enter']);
  await expect(status).toContainText('you wrote a note for “Deny”');
  await play(['Control+Enter', 'Delete']);
  await expectSent({ choiceId: 'yes' }, { choiceId: 'always' }, { choiceId: 'no', note: 'No' });
});

test('what is typed on a card arrives exactly, whatever it starts with', async ({ extension }) => {
  const inbox = await ScriptedInbox.openPaused(extension, []);
  const words = (ownWords: string) => ({ replies: [{ picked: [], ownWords }] });
  const days = { key: 'days', label: 'Days', required: true, default: 1 };
  const json = '{"ok": true}';
  for (const [request, text, answer] of [
    [questions({}), '3.1.0-rc1', words('3.1.0-rc1')],
    [questions({ multiple: true }), '42.50 EUR', words('42.50 EUR')],
    [questions({ multiple: true }), '2 days', words('2 days')],
    [questions({}), '/srv/build', words('/srv/build')],
    [questions({}), '12', words('12')],
    [questions({ options: [] }), '7', words('7')],
    [questions({}), '2', { replies: [{ picked: ['Two'], ownWords: '' }] }],
    [form({ ...days, type: 'number', integer: true }), '12', { values: { days: 12 } }],
    [{ kind: 'tool-result' }, json, { result: { text: json, isError: false } }],
  ] as const) {
    await inbox.update({ put: [waitingFor('Typed', request)] });
    await inbox.page.keyboard.type(text);
    await inbox.pause();
    await inbox.page.keyboard.press('Control+Enter');
    await expect(inbox.page.getByRole('article')).toHaveCount(0);
    expect(inbox.answers.pop()?.answer).toMatchObject(answer);
  }
});

test('prose typed on an approval answers nothing, and a letter alone does', async ({
  extension,
}) => {
  const inbox = await ScriptedInbox.openPaused(extension, [
    waitingFor('Prose\u202E', command('make')),
  ]);
  const { page } = inbox;
  const spaces = await page.evaluateHandle(() => {
    const scrolls: boolean[] = [];
    addEventListener('keydown', (event) => {
      if (event.key === ' ') scrolls.push(!event.defaultPrevented);
    });
    return scrolls;
  });
  for (const focus of [card(page, 'Prose'), button(page, 'Allow once')]) {
    for (const text of ['already done, do not run', 'a b', 'add', 'no d', 'do not\n']) {
      await focus.focus();
      await page.keyboard.type(text);
      await expect(page.getByRole('status')).toContainText(/looked like typing.*after a pause/);
      await inbox.pause();
    }
  }
  await page.keyboard.press('d');
  await inbox.pause();
  await expect(page.getByRole('article')).toHaveCount(0);
  expect(inbox.answers.map(({ answer }) => answer.choiceId)).toEqual(['no']);
  expect(new Set(await spaces.jsonValue()), 'whether a space scrolled').toEqual(new Set([false]));
  await expect(page.getByRole('status')).toContainText('U+202E');
});

test('Enter on a tall form goes to the field that is missing', async ({ extension }) => {
  const fields = Array.from({ length: 12 }, (_, n) => ({
    key: `f${n}`,
    label: `Field ${n}.`,
    type: 'text' as const,
    required: n < 2,
  }));
  const inbox = await ScriptedInbox.openPaused(extension, [waitingFor('Tall', form(...fields))]);
  await inbox.page.keyboard.type('first');
  await inbox.pause();
  await inbox.page.keyboard.press('Enter');
  await inbox.pause();
  await inbox.page.keyboard.type('second');
  await expect(inbox.page.getByLabel('Field 0.')).toHaveValue('first');
  await expect(inbox.page.getByLabel('Field 1.')).toHaveValue('second');
});

test('typing goes on in the text that is handed back, and never answers another request', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Asking'));
  const question = session.question(RELEASE_NAME);
  await extension.expectBadge('1');
  talos.start('Other').approval('make');
  await extension.expectBadge('2');
  const popup = await extension.openPopup();
  await steady(popup);
  await popup.keyboard.type('java draft');

  session.settle(question, { status: 'cancelled' });
  await expect(popup.getByRole('textbox', UNSENT)).toBeFocused();
  await expect(button(popup, 'Allow once')).toBeEnabled();
  await popup.keyboard.type(' and');
  await expect(popup.getByRole('textbox', UNSENT)).toHaveValue('java draft and');
  await expect
    .poll(async () => (await extension.stored()).unsent)
    .toMatchObject({ entries: [{ text: 'java draft and' }] });
  expect(talos.accepted).toEqual([]);
});

test('text that no answer carried is handed back, even if the popup was closed', async ({
  extension,
  talos,
}) => {
  const [skipped, elsewhere] = [talos.start('Skipped'), talos.start('Elsewhere')];
  skipped.question(RELEASE_NAME);
  const question = elsewhere.question(RELEASE_NAME);
  const planning = talos.start('Plan');
  const plan = planning.plan('Do it.');
  await extension.expectBadge('3');
  let popup = await extension.openPopup();
  await card(popup, 'Elsewhere').getByRole('textbox').fill('Aurora');
  await card(popup, 'Skipped').getByRole('textbox').fill('Borealis');
  await popup.keyboard.press('Escape');
  await steady(popup);
  await popup.keyboard.press('Delete');
  await expect(popup.getByRole('textbox', UNSENT)).toHaveValue('Borealis');
  await popup.getByRole('textbox', { name: 'Feedback' }).fill('Mind the index.');
  await button(popup, 'Approve plan').click();
  await expect(popup.getByRole('status')).toContainText('you wrote a note for “Request changes”');
  planning.settle(plan, { status: 'cancelled' });
  await extension.expectBadge('1');
  await popup.close();

  elsewhere.settle(question, { status: 'cancelled' });
  await extension.expectBadge('');
  popup = await extension.openPopup();
  for (const text of ['Borealis', 'Mind the index.', 'Aurora']) {
    await expect(popup.getByRole('textbox', UNSENT).first()).toHaveValue(text);
    await button(popup, 'Dismiss').first().click();
  }
  await expect(popup.getByRole('textbox')).toHaveCount(0);
  await expect(popup.locator('main :focus')).toHaveCount(1);
});
