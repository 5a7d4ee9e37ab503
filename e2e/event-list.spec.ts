import { expect, streamed, test } from './support/fixtures';

test('a row opens while the list is tailing', async ({ extension, talos }) => {
  const session = await streamed(talos.start('Talker'));
  session.say('word '.repeat(200));
  const panel = await extension.open('/panel.html');
  const grid = panel.getByRole('grid', { name: 'Events' });
  await expect(panel.getByRole('row', { name: 'TextMessageEnd' })).toBeInViewport();
  await grid.hover();
  await panel.mouse.down();
  session.say('word '.repeat(200));
  await expect
    .poll(async () => Number(await grid.getAttribute('aria-rowcount')))
    .toBeGreaterThan(400);
  await panel.mouse.up();
  await expect(panel.getByRole('row', { selected: true })).toBeInViewport();
});

test('a slight scroll leaves the tail, and the place outlasts a change of view or filter', async ({
  extension,
  talos,
}) => {
  const session = await streamed(talos.start('Talker'));
  for (let index = 0; index < 200; index++) session.say(`message-${index} is here`);
  const panel = await extension.open('/panel.html');
  const grid = panel.getByRole('grid', { name: 'Events' });
  await expect(panel.getByRole('row', { name: 'message-199 ' })).toBeInViewport();
  await grid.evaluate((list) => list.scrollBy(0, -4));
  await expect(panel.getByRole('button', { name: 'Follow the latest' })).toBeVisible();

  await grid.evaluate((list) => list.scrollTo(0, 24 * 495));
  const place = panel.getByRole('row', { name: 'message-100 ' });
  await expect(place).toBeInViewport();
  await panel.getByRole('tab', { name: 'Transcript' }).click();
  await panel.getByRole('tab', { name: 'Events' }).click();
  await expect(place).toBeInViewport();
  for (const [filter, rows] of [
    ['message-', /^200$/],
    ['', /^100\d$/],
  ] as const) {
    await panel.getByRole('searchbox').fill(filter);
    await expect(grid).toHaveAttribute('aria-rowcount', rows);
    await expect(place).toBeInViewport();
  }
});
