import type { Page } from '@playwright/test';
import type { Extension } from './support/extension';
import { button, expect, expectAccessible, test } from './support/fixtures';
import { grid, importFile, rows, view } from './support/panel';

const START = Date.UTC(2026, 0, 1, 12);

/** Ten seconds of AG-UI: 3 of the model, 2 of a tool, and 5 of the model again. */
function run(number: number): object[] {
  const [runId, toolCallId, messageId] = ['r', 'c', 'm'].map((prefix) => `${prefix}${number}`);
  const input = { messages: [{ id: `u${number}`, role: 'user', content: `Prompt ${number}.` }] };
  const events: [number, object][] = [
    [0, { type: 'RUN_STARTED', threadId: 't', runId, input }],
    [3, { type: 'TOOL_CALL_START', toolCallId, toolCallName: 'shell' }],
    [3, { type: 'TOOL_CALL_ARGS', toolCallId, delta: `{"command":"make ${number}"}` }],
    [5, { type: 'TOOL_CALL_RESULT', toolCallId, content: 'ok' }],
    [6, { type: 'TEXT_MESSAGE_CHUNK', messageId, delta: 'It is **built**, as bu' }],
    [7, { type: 'TEXT_MESSAGE_CHUNK', messageId, delta: `ild ${number}.` }],
    [10, { type: 'RUN_FINISHED', runId }],
  ];
  return events.map(([at, event]) => ({ ...event, timestamp: START + (number * 10 + at) * 1000 }));
}

async function openRuns(extension: Extension, count: number, name: string): Promise<Page> {
  const panel = await extension.open(`/panel.html?view=${name}`);
  const events = Array.from({ length: count }, (_, number) => run(number)).flat();
  await importFile(panel, 'runs.json', JSON.stringify(events));
  return panel;
}

test('the timeline zooms and pans, and a bar or a range filters the list', async ({
  extension,
}) => {
  const panel = await openRuns(extension, 400, 'timeline');
  const timeline = panel.getByRole('region', { name: 'Timeline' });
  const bar = (number: number) => timeline.getByRole('button', { name: `make ${number} ` });
  await expect(timeline).toContainText('In turns1.1 hModel53.3 minTools13.3 minPerson0 ms');
  await bar(0).hover();
  await panel.mouse.wheel(0, 30_000);
  await expect(bar(399)).toBeInViewport();

  const overview = timeline.getByRole('img', { name: 'Overview' });
  const { x = 0, y = 0, width = 0 } = (await overview.boundingBox()) ?? {};
  await panel.mouse.move(x + width * 0.5, y + 10);
  await panel.mouse.down();
  await panel.mouse.move(x + width * 0.52, y + 10, { steps: 3 });
  await panel.mouse.up();
  await expect(bar(204)).toBeInViewport();
  await expect(bar(197)).toBeHidden();
  await button(timeline, 'Zoom in').press('-');
  await expect(bar(197)).toBeInViewport();
  await panel.keyboard.press('ArrowRight');
  await expect(bar(201)).toBeInViewport();
  await expect(bar(197)).toBeHidden();
  await expectAccessible(panel);

  await button(timeline, 'List events').click();
  await expect(grid(panel)).toHaveAttribute('aria-rowcount', /^1[01]\d$/);
  await view(panel, 'Timeline');
  await bar(202).click();
  await expect(rows(panel)).toHaveText([/TOOL_CALL_START/, /make 202/, /Tool result/]);
  await panel.getByRole('button', { name: 'Remove filter: Only' }).click();
  await panel.getByRole('button', { name: 'Remove filter: From' }).click();
  await expect(grid(panel)).toHaveAttribute('aria-rowcount', '2800');
  await expect(grid(panel).getByRole('row', { selected: true })).toBeInViewport();
});

test('the transcript is searched across deltas, and keeps its place', async ({ extension }) => {
  const panel = await openRuns(extension, 400, 'transcript');
  const shown = panel.getByRole('tabpanel');
  await expect(shown).toContainText(/You.*Prompt 0\..*make 0.*ok.*It is built, as build 0/);
  const search = panel.getByRole('searchbox', { name: 'Search the transcript' });
  await search.fill('build 25');
  await expect(shown).toContainText('1 of 11');
  await search.press('Enter');
  const place = shown.getByText('Prompt 251.');
  await expect(place).toBeInViewport();
  await expectAccessible(panel);
  await search.fill('');
  await view(panel, 'Events');
  await view(panel, 'Transcript');
  await expect(place).toBeInViewport();
});

test('every row of a list too tall to lay out can be reached', async ({ extension }) => {
  const panel = await extension.open('/panel.html');
  await importFile(panel, 'tall.jsonl', '{"type":"RAW"}\n'.repeat(400_000));
  await expect(grid(panel)).toHaveAttribute('aria-rowcount', '400000', { timeout: 60_000 });
  await grid(panel).evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
  await expect(rows(panel).first()).toHaveAttribute('aria-rowindex', /^(1999|2000)\d\d$/);
  await grid(panel).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(rows(panel).filter({ hasText: '#400000' })).toBeInViewport();
});
