import { button, card, expect, steady, streamed, test } from './support/fixtures';
import { edit } from './support/requests';

test('a key or click meant for a card that has just gone sends nothing', async ({
  extension,
  talos,
}) => {
  const [a, b] = [await streamed(talos.start('Agent A')), await streamed(talos.start('Agent B'))];
  const first = a.approval('echo a');
  const popup = await extension.openPopup();
  await button(popup, 'Allow once').focus();
  await steady(popup);

  // Fired from inside the page, so that a slow machine cannot turn 50 ms into a second.
  const fired = popup.evaluate(async () => {
    const find = (name: string) => document.querySelector(`article[aria-label^="${name}"]`);
    while (find('Agent A') || !find('Agent B'))
      await new Promise((resolve) => setTimeout(resolve, 5));
    await new Promise((resolve) => setTimeout(resolve, 50));
    for (const key of ['Enter', 'a']) {
      document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    }
    document.querySelector<HTMLElement>('[data-role=accept]')?.click();
  });
  const second = b.approval('echo b');
  a.settle(first, { approvato: false });
  await fired;

  await expect(card(popup, 'Agent B')).toBeFocused();
  await button(popup, 'Deny').click();
  expect(await second.outcome).toMatchObject({ approvato: false });
});

test('a held key or a double click answers one request', async ({ extension, talos }) => {
  for (const name of ['A', 'B', 'C']) talos.start(name).approval(`echo ${name}`);
  await extension.expectBadge('3');
  const popup = await extension.openPopup();
  await steady(popup);
  await popup.keyboard.down('a');
  await expect(popup.getByRole('article')).toHaveCount(2);
  await steady(popup);
  await popup.keyboard.down('a');
  await popup.keyboard.up('a');

  await button(popup, 'Allow once').first().click();
  await expect(popup.getByRole('article')).toHaveCount(1);
  await steady(popup);
  await popup.mouse.down({ clickCount: 2 });
  await popup.mouse.up({ clickCount: 2 });

  await button(popup, 'Deny').click();
  await expect
    .poll(() => talos.accepted.map(({ body }) => body.approvato))
    .toEqual([true, true, false]);
});

test('cards stay where they are under the pointer', async ({ extension, talos }) => {
  const session = talos.start('Above');
  const above = session.approval('echo a');
  await extension.expectBadge('1');
  talos.start('Below').approval('echo b');
  const popup = await extension.openPopup();
  const below = card(popup, 'Below');
  await below.getByRole('heading').hover();
  const before = await below.boundingBox();
  session.settle(above, { approvato: true });
  await expect(popup.getByRole('article')).toHaveCount(1);
  expect(await below.boundingBox()).toEqual(before);
  await popup.getByRole('tab', { name: 'History' }).hover();
  await expect.poll(async () => (await below.boundingBox())?.y).toBeLessThan(100);
});

for (const [shape, command] of Object.entries({
  'forty blank lines': `echo a${'\n'.repeat(41)}echo b`,
  'a line of 5,000 characters': `echo ${'x'.repeat(5_000)}; echo b`,
})) {
  test(`a command with ${shape} shows its end, and copies exactly`, async ({
    extension,
    talos,
  }) => {
    talos.start('Long').approval(command);
    const popup = await extension.openPopup();
    await expect(popup.locator('pre')).toContainText('echo b');
    await expect(popup.locator('pre')).toBeInViewport({ ratio: 1 });
    await expect(button(popup, 'Allow once')).toBeInViewport();
    await button(popup, 'Copy command').click();
    await expect(button(popup, 'Copied')).toBeVisible();
    await popup.getByRole('button', { name: 'hidden here. Show all' }).click();
    expect(await popup.locator('pre').textContent()).toBe(command);

    await button(popup, 'More choices').click();
    await button(popup, 'Deny and redirect').click();
    await popup.getByRole('textbox').press('ControlOrMeta+v');
    await expect(popup.getByRole('textbox')).toHaveValue(command);
  });
}

test('hidden characters show as code points, and ordinary scripts are left alone', async ({
  extension,
  talos,
}) => {
  talos.start('Sly').approval('echo \u202Eb\u200B\u001B[8m');
  talos.start('Plain').approval('echo مرحبا שלום 👩‍💻 ❤️');
  const popup = await extension.openPopup();
  await expect(card(popup, 'Sly').locator('.code-point')).toHaveText([
    'U+202E',
    'U+200B',
    'U+001B',
  ]);
  await expect(card(popup, 'Sly')).toContainText('hidden characters');
  await expect(card(popup, 'Plain')).toContainText('مرحبا שלום 👩‍💻 ❤️');
  await expect(card(popup, 'Plain')).not.toContainText('Warning');
});

test('a change to a 5 MB file shows the change alone', async ({ extension, talos }) => {
  const text = Array.from({ length: 100_000 }, (_, index) => `${index}`.padEnd(49, '.')).join('\n');
  const wait = talos
    .start('Big')
    .approval(edit('big.txt', text, text.replace('\n50000.', '\nchanged.')));
  const popup = await extension.openPopup();
  await expect(popup.locator('.diff-line')).toHaveCount(8);
  await expect(popup.locator('.diff-line.added')).toContainText('50001+changed');
  await button(popup, 'Allow once').click();
  expect(await wait.outcome).toMatchObject({ approvato: true });
});

test('a key aimed at a card off screen only brings it into view', async ({ extension, talos }) => {
  for (let index = 0; index < 6; index++) talos.start(`Agent ${index}`).approval('make');
  await extension.expectBadge('6');
  const popup = await extension.openPopup();
  await expect(popup.getByRole('article')).toHaveCount(6);
  await steady(popup);
  const first = popup.locator('article:focus');
  await popup.getByRole('main').evaluate((main) => main.scrollTo(0, 10_000));
  await expect(first).not.toBeInViewport();
  await popup.keyboard.press('a');
  await expect(first).toBeInViewport({ ratio: 0.99 });
  await steady(popup);
  await popup.keyboard.press('d');
  await expect.poll(() => talos.accepted.map(({ body }) => body.approvato)).toEqual([false]);
});

test('a batch lists each command, leaves out warnings, and reports each result', async ({
  extension,
  talos,
}) => {
  const [one] = ['One', 'Two', 'Three'].map((name) => {
    const session = talos.start(name);
    session.approval(`echo ${name}`);
    return session;
  });
  talos
    .start('Risky')
    .approval({ tipo: 'shell', comando: 'cat .env', segreto: { percorso: '.env' } });
  talos.intercept = ({ url }) =>
    url.endsWith(`/${one.id}/approve`) ? new Response('', { status: 403 }) : undefined;
  const popup = await extension.openPopup();
  await expect(card(popup, 'Risky')).toContainText('cat .env');
  await expect(popup.getByRole('checkbox')).toHaveCount(3);
  await expect(card(popup, 'Risky').getByRole('checkbox')).toHaveCount(0);

  await card(popup, 'One').getByRole('checkbox').check();
  await card(popup, 'Two').getByRole('checkbox').check();
  await button(popup, 'Review together').click();
  const dialog = popup.getByRole('dialog');
  await button(dialog, 'Allow all 2').click();
  await expect(dialog.getByRole('listitem').filter({ hasText: 'echo One' })).toContainText(
    'Not sent',
  );
  await expect(dialog.getByRole('listitem').filter({ hasText: 'echo Two' })).toContainText(
    'Allowed',
  );
  await expect(dialog.getByRole('status')).toHaveText('Allowed 1 of 2');
  await extension.expectBadge('3');
});
