import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_WORDS, type Reply } from '../servers/relay/script';
import type { Extension } from './extension';
import { answer, button, expect } from './fixtures';
import { expectFiles, test } from './relay';

/** How one agent is made to ask each thing. */
interface Asks {
  command(line: string): Reply;
  /** Turns “hello” in greeting.txt into “goodbye”. */
  edit: Reply[];
  /** “Which database?”, with the option “Postgres”. */
  question: Reply[];
}

/** What a person does with any terminal agent, on the real popup. */
export async function answerFromPopup(
  extension: Extension,
  agent: RealAgent,
  asks: Asks,
): Promise<void> {
  const { home, scripts, terminal } = agent;
  let turns = 0;
  const finished = async (): Promise<void> => {
    await extension.expectBadge('');
    turns++;
    await expect.poll(() => scripts.endedTurns, { intervals: [25] }).toBe(turns);
  };

  await agent.ask('Touch one', asks.command('touch one'));
  await extension.expectBadge('1');
  await extension.killWorker();
  const popup = await extension.openPopup();
  const card = popup.getByRole('article');

  await test.step('a command that waited through a killed worker runs when it is allowed', async () => {
    await expect(card).toContainText('touch one');
    await answer(card, 'Allow once');
    await expectFiles(home, { one: '' });
    await finished();
  });

  await test.step('a command does not run when it is denied, and the model reads why', async () => {
    await agent.ask('Touch two', asks.command('touch two'));
    await button(card, 'Add a note').click();
    await card.getByRole('textbox').fill('Use make instead');
    await answer(card, 'Deny');
    await finished();
    expect(scripts.lastRequest).toContain('Use make instead');
    expect(home.read('two')).toBeUndefined();
  });

  await test.step('an edit shows its diff', async () => {
    home.write('greeting.txt', 'hello\n');
    await agent.ask('Say goodbye', ...asks.edit);
    await expect(card).toContainText(/greeting\.txt.*hello.*goodbye/s);
    await answer(card, 'Allow once');
    await expectFiles(home, { 'greeting.txt': 'goodbye\n' });
    await finished();
  });

  await test.step('an answer in the terminal clears the badge', async () => {
    await agent.ask('Touch three', asks.command('touch three'));
    await extension.expectBadge('1');
    await terminal.pressAt(/touch three.*1\. Yes/s, 'Enter', () => home.read('three') === '');
    await finished();
  });

  await test.step('a question is answered', async () => {
    await agent.ask('Pick one', ...asks.question);
    await card.getByRole('radio', { name: 'Postgres' }).check();
    await answer(card, 'Send answer');
    await finished();
    expect(scripts.lastRequest).toMatch(/(database\?|answers?)\W+Postgres/);
  });

  await test.step('the session has a row, and a transcript', async () => {
    await popup.getByRole('tab', { name: 'Sessions' }).click();
    await expect(popup.getByRole('tabpanel')).toContainText(/shop.*checkout-flow/s);
    await expect(popup.getByRole('tabpanel')).toContainText(LAST_WORDS);
    const { panel } = await extension.openPanel();
    const select = panel.getByRole('combobox', { name: 'Session' });
    await select.selectOption({ index: 1 });
    const views = {
      Transcript: /Postgres.*Answered|Answered.*done/s,
      Timeline: /Answer a question/,
      Problems: /Finished, with nothing waiting/,
    };
    await expect(panel.getByRole('grid', { name: 'Events' })).toContainText('Turn finished');
    for (const [name, text] of Object.entries(views)) {
      await panel.getByRole('tab', { name }).click();
      await expect(panel.getByRole('tabpanel')).toContainText(text);
    }
  });
}
