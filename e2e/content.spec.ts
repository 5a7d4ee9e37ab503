import type { Locator } from '@playwright/test';
import { OpenCode2Simulator } from './servers/opencode-2/simulator';
import { serve } from './servers/serve';
import { answer, button, card, expect, expectAccessible, test } from './support/fixtures';
import { edit } from './support/requests';

const STAGES = [
  'git log --since="last week" --format=\'%an | %s\' ',
  '| grep -v "$BOT" ',
  '| sort ',
  '&& curl -fsS https://p\u0430ypal.example/report',
];

const numbered = (length: number, text: (index: number) => string) =>
  Array.from({ length }, (_, index) => `${text(index + 1)}\n`).join('');

const gap = (within: Locator, name: string) => within.getByRole('button', { name });

test('a pipeline is laid out by stages, coloured without moving, and copied exactly', async ({
  extension,
  talos,
}) => {
  const command = STAGES.join('').replace('\u0430', 'a');
  const popup = await extension.open('/popup.html');
  const layouts = await popup.evaluateHandle(() => {
    const seen = new Map<boolean, number[][]>();
    new MutationObserver(() => {
      const stages = [...document.querySelectorAll<HTMLElement>('.stage')];
      if (stages.length === 0) return;
      const sizes = stages.map((stage) => {
        const range = new Range();
        range.selectNodeContents(stage);
        return [stage.offsetHeight, Math.round(range.getBoundingClientRect().width)];
      });
      seen.set(Boolean(document.querySelector('.syntax-program')), sizes);
    }).observe(document.body, { subtree: true, childList: true });
    return seen;
  });
  talos.start('Report').approval(command);

  const block = card(popup, 'Report').locator('pre');
  await expect(block.locator('.syntax-program')).toHaveText(['git', 'grep', 'sort', 'curl']);
  const [plain, coloured] = await layouts.evaluate((seen) => [seen.get(false), seen.get(true)]);
  expect(plain).toHaveLength(STAGES.length);
  expect(coloured).toEqual(plain);
  const tops = await block
    .locator('.stage')
    .evaluateAll((stages) => stages.map((stage) => stage.getBoundingClientRect().top));
  expect(new Set(tops).size).toBe(STAGES.length);

  const pasted = async () => {
    await popup.evaluate(() =>
      document.body.append(Object.assign(document.createElement('textarea'), { id: 'paste' })),
    );
    await popup.locator('#paste').last().press('ControlOrMeta+v');
    return popup.locator('#paste').last().inputValue();
  };
  await block.selectText();
  await popup.keyboard.press('ControlOrMeta+c');
  expect(await pasted()).toBe(command);
  await popup.evaluate(() => navigator.clipboard.writeText(''));
  await button(popup, 'Copy command').click();
  await expect(button(popup, 'Copied')).toBeVisible();
  expect(await pasted()).toBe(command);
});

test('diffs mark words and unfold next to the change; entities and look-alikes are shown for what they are', async ({
  extension,
  talos,
}) => {
  const before = numbered(200, (line) => `const limit${line} = 10;`);
  talos
    .start('Edit')
    .approval(edit('a.ts', before, before.replace('limit100 = 10', 'limit100 = 25')));
  talos.start('Sly').approval(STAGES.join(''));
  talos.start('Plan').plan('# R&amp;D\n\nKeep `&amp;` &lt;b&gt;');
  const popup = await extension.open('/popup.html');

  const diff = card(popup, 'Edit');
  await expect(diff.locator('.changed')).toHaveText(['10', '25']);
  await gap(diff, '96 unchanged lines').click();
  await gap(diff, '97 unchanged lines').click();
  await expect(diff.locator('.diff-line').first()).toContainText('limit77 ');
  await expect(diff.locator('.diff-line').last()).toContainText('limit123 ');

  await expect(card(popup, 'Sly').locator('.code-point')).toHaveText(['\u0430 U+0430']);
  await expect(card(popup, 'Sly')).toContainText('look-alike letters');
  await expect(popup.getByRole('heading', { name: 'R&D' })).toBeVisible();
  await expect(popup.locator('.markdown p')).toHaveText('Keep &amp; <b>');

  await expect(popup.locator('.syntax-program').first()).toBeVisible();
  for (const colorScheme of ['light', 'dark'] as const) {
    await popup.emulateMedia({ colorScheme });
    await expectAccessible(popup);
  }
});

test('code has the colours of its language, and the change in a long line is in view', async ({
  extension,
  talos,
}) => {
  const source = (wait: number) =>
    `/* The cart's\n   limits */\nexport function total(items: Item[]) {\n  const tag = "<img src=x>";\n  return { ${'retry: true, '.repeat(70)}wait: ${wait} };\n}\n`;
  talos.start('Cart').approval(edit('src/cart.ts', source(30), source(90)));
  talos.start('Plan').plan('```python\nimport os  # why\n```');
  const popup = await extension.open('/popup.html');

  const diff = card(popup, 'Cart');
  await expect(diff.locator('.syntax-comment')).toHaveText(["/* The cart's", 'limits */']);
  await expect(diff.locator('.syntax-string')).toHaveText('"<img src=x>"');
  await expect(diff.locator('.changed')).toHaveText(['30', '90']);
  await expect(diff.locator('.added .changed')).toBeInViewport();
  await expect(popup.locator('.markdown .syntax-operator')).toHaveText('import');
  for (const colorScheme of ['light', 'dark'] as const) {
    await popup.emulateMedia({ colorScheme });
    await expectAccessible(popup);
  }
  await gap(diff, 'unchanged characters').last().click();
  await expect(diff.locator('.diff-line.added')).toContainText('retry: true, '.repeat(70));
});

test('plans and diffs that would take minutes to work out are shown plainly, and hold up nothing', async ({
  extension,
  talos,
}) => {
  const popup = await extension.open('/popup.html');
  const parser = popup.waitForEvent('worker');
  talos.start('Tangled').plan(`${'|*a *a *a *a *a\n'.repeat(6_000)}The end`);
  await expect(card(popup, 'Tangled').locator('.unformatted')).toContainText('The end');
  const stopped = (await parser).waitForEvent('close');

  const [before, after] = [3, 7].map((step) => numbered(50_000, (line) => `${(line * step) % 11}`));
  talos.start('Shuffled').approval(edit('a.txt', before, after));
  talos.start('Ordinary').plan('# Steps');
  // The card loads its diff once in view, and may first replace a placeholder.
  await expect(popup.getByRole('article', { name: 'Shuffled: Edit' })).toBeAttached();
  await card(popup, 'Shuffled').scrollIntoViewIfNeeded();
  await expect(card(popup, 'Shuffled')).toContainText('Too much changed to compare');
  await stopped;
  await expect(popup.getByRole('heading', { name: 'Steps' })).toBeVisible();
  await expect(card(popup, 'Tangled').locator('.unformatted')).toContainText('The end');
});

test('a change of many files shows them by twenties, and warns at once of one that is hidden', async ({
  extension,
}) => {
  const service = new OpenCode2Simulator();
  const { url, close } = await serve(service);
  const resources = [...Array.from({ length: 22 }, (_, index) => `f${index}.ts`), '.env'];
  const files = resources.map((file) => ({ file, patch: '@@ -1 +1 @@\n-a\n+b\n' }));
  service
    .create('Many')
    .ask('patch', {}, { action: 'edit', resources, save: [], metadata: { files } });
  await extension.configure([
    { id: 'code', kind: 'opencode', name: 'Code', url, secret: service.auth.password },
  ]);
  const many = card(await extension.open('/popup.html'), 'Many');
  await expect(many.locator('.diff')).toHaveCount(20);
  await expect(many).toContainText('.env usually holds secrets');
  await expect(gap(many, '3 more files hidden')).not.toHaveClass(/harmless/);
  await gap(many, '3 more files hidden').click();
  await expect(many.locator('.diff')).toHaveCount(23);
  await answer(many, 'Allow once');
  await close();
});
