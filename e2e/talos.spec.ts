import { Proposal } from './servers/talos/proposal';
import { button, card, expect, press, streamed, test } from './support/fixtures';
import { DATABASE, edit, RELEASE_NAME, TARGETS, TICKET_FORM } from './support/requests';

test('an approval goes from stream to badge to popup to server', async ({ extension, talos }) => {
  const session = await streamed(talos.start('Fix checkout', { branch: 'fix/vat' }));
  session.say('I will run the tests.');
  const wait = session.approval('npm test -- checkout');
  await extension.expectBadge('1');

  const request = card(await extension.openPopup(), 'Fix checkout');
  for (const text of [
    'npm test -- checkout',
    'Desk · storefront · fix/vat',
    'I will run the tests.',
  ]) {
    await expect(request).toContainText(text);
  }
  await button(request, 'Allow once').click();
  expect(await wait.outcome).toMatchObject({ approvato: true });
  await expect(request).toBeHidden();
  await extension.expectBadge('');
});

test('an edit shows its diff, and is denied with no TALOS tab open', async ({
  extension,
  talos,
}) => {
  talos.version = '0.2.3';
  await talos.tab.close();
  const lines = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');
  const wait = talos
    .start('Edit')
    .approval(edit('src/a.ts', lines, lines.replace('line 15', 'changed')));
  const popup = await extension.openPopup();
  await expect(popup.locator('.diff-head')).toHaveText('src/a.ts+1−1');
  await expect(popup.locator('.diff-line.added')).toHaveText('15+changed');
  await button(popup, '11 unchanged lines').click();
  await expect(popup.getByText('line 1', { exact: true })).toBeVisible();

  await button(popup, 'Deny').click();
  expect(await wait.outcome).toMatchObject({ approvato: false });
  await expect
    .poll(() => extension.context.pages().filter((page) => page.url().startsWith(talos.url)))
    .toEqual([]);
});

test('three questions are answered together, and another is skipped', async ({
  extension,
  talos,
}) => {
  const asked = talos.start('Release').question(DATABASE, TARGETS, RELEASE_NAME);
  const skipped = talos.start('Other').question(DATABASE);
  await extension.expectBadge('2');
  const popup = await extension.openPopup();
  const request = card(popup, 'Release');
  for (const text of [
    'Database',
    'needs one',
    'Recommended',
    'In memory',
    'postgres://localhost/test',
  ]) {
    await expect(request).toContainText(text);
  }
  await request.getByRole('radio', { name: 'Postgres', exact: true }).check();
  await request.getByRole('checkbox', { name: 'Linux' }).check();
  await press(request, 'Send answer');
  await expect(request.getByText('This needs an answer.')).toBeVisible();
  const name = request.getByRole('textbox', { name: 'Your own answer' }).last();
  await expect(name).toBeFocused();
  await name.fill('  Aurora ');
  await press(request, 'Send answer');
  expect((await asked.outcome).answers).toEqual({
    database: 'Postgres',
    targets: ['Linux'],
    name: 'Aurora',
  });

  await expect(request).toBeHidden();
  await button(card(popup, 'Other'), 'Skip').click();
  expect(await skipped.outcome).toMatchObject({ status: 'skipped' });
});

test('a form is checked here, and sent with real types', async ({ extension, talos }) => {
  const wait = talos.start('Ticket').elicit(TICKET_FORM);
  const popup = await extension.openPopup();
  await popup.getByLabel('Points').fill('9');
  await expect(popup.getByText('Enter 8 or less.')).toBeVisible();
  await press(popup.getByRole('article'), 'Send answer');
  await expect(popup.getByText('This is required.')).toBeVisible();
  expect(talos.accepted).toEqual([]);

  await popup.getByLabel('Title').fill('VAT is off');
  await popup.getByLabel('Points').fill(' 3 ');
  for (const label of ['Urgent', 'bug', 'Notify the team']) await popup.getByLabel(label).check();
  await press(popup.getByRole('article'), 'Send answer');
  expect((await wait.outcome).content).toEqual({
    title: 'VAT is off',
    points: 3,
    priority: 'p1',
    labels: ['bug'],
    notify: true,
  });

  await popup.getByRole('tab', { name: 'History' }).click();
  await expect(popup.getByText('Describe the ticket.')).toBeVisible();
  await expect
    .poll(async () => JSON.stringify(await extension.stored()))
    .not.toContain('VAT is off');
});

test('a page to visit shows its domain, and can be accepted, declined or cancelled', async ({
  extension,
  talos,
}) => {
  const session = talos.start('Sign-in');
  const popup = await extension.openPopup();
  for (const [label, action] of [
    ['Send answer', 'accept'],
    ['Decline', 'decline'],
    ['Cancel', 'cancel'],
  ]) {
    const url = `${talos.url}/?step=${action}`;
    const wait = session.elicit({ mode: 'url', message: 'Sign in.', url });
    await expect(popup.getByRole('link', { name: `Open ${new URL(url).host}` })).toHaveAttribute(
      'href',
      url,
    );
    if (action === 'cancel') await button(popup, 'More choices').click();
    await button(popup, label).click();
    expect(await wait.outcome).toMatchObject({ action });
  }
});

test('a plan is rendered, sent back with feedback, and approved as revised', async ({
  extension,
  talos,
}) => {
  const session = talos.start('Migration');
  const first = session.plan('# Steps\n\n1. Copy the **orders** table');
  const popup = await extension.openPopup();
  await expect(popup.getByRole('heading', { name: 'Steps' })).toBeVisible();
  await expect(popup.locator('li strong')).toHaveText('orders');
  await popup.getByRole('textbox', { name: 'Feedback' }).fill('Back it up first.');
  await button(popup, 'Request changes').click();
  expect(await first.outcome).toMatchObject({
    decisione: 'continua-a-pianificare',
    feedback: 'Back it up first.',
  });

  const second = session.plan('1. Back up\n2. Copy');
  await expect(popup.getByText('Revision 2')).toBeVisible();
  await button(popup, 'Approve plan').click();
  expect(await second.outcome).toMatchObject({ decisione: 'procedi-con-conferma' });
});

test('a risky approval warns, and can be denied with a redirect', async ({ extension, talos }) => {
  const session = talos.start('Secrets');
  const heard = new Promise((resolve) => {
    session.onMessage = resolve;
  });
  const wait = session.approval({ tipo: 'leggi', percorso: '.env', segreto: { percorso: '.env' } });
  const popup = await extension.openPopup();
  await expect(popup.getByText('.env usually holds secrets')).toBeVisible();
  await button(popup, 'More choices').click();
  await expect(button(popup, 'Allow this path')).toBeVisible();
  await button(popup, 'Deny and redirect').click();
  await popup
    .getByRole('textbox', { name: 'What the agent should do instead' })
    .fill('Use .env.example');
  await button(popup, 'Deny and redirect').click();
  expect(await wait.outcome).toMatchObject({ approvato: false });
  expect(await heard).toBe('Use .env.example');
});

test('a hidden approval, a question with details and a workflow are answered in 0.2.3', async ({
  extension,
  talos,
}) => {
  talos.version = '0.2.3';
  const session = await streamed(talos.start('Newer'));
  const popup = await extension.openPopup();
  const request = card(popup, 'Newer');

  const argomenti = { comando: 'npm run build' };
  const hidden = session.approval({
    tipo: 'chiamata-dal-testo',
    nome: 'shell',
    argomenti,
    semprePersona: true,
  });
  await expect(request).toContainText('npm run build');
  await button(request, 'Allow once').click();
  expect(await hidden.outcome).toMatchObject({ approvato: true });

  const details = { label: 'The message', text: 'Dear Ada, the invoice is attached.' };
  const options = [
    { label: 'Send it', description: 'Now', requiresDetails: true },
    { label: 'Hold it', description: 'For later' },
  ];
  const asked = session.question({ id: 'mail', question: 'Send this message?', details, options });
  await expect(request).toContainText(details.text);
  await request.getByRole('radio', { name: 'Send it' }).check();
  await button(request, 'Send answer').click();
  expect((await asked.outcome).answers).toEqual({ mail: 'Send it' });

  new Proposal(session, 'Find unused packages');
  await expect(request).toContainText('Read the imports (2 steps)');
  await press(request, 'Approve and start');
  await extension.expectBadge('');
  expect(session.runs).toHaveLength(1);
});

test('"already answered" removes the card and says so', async ({ extension, talos }) => {
  const session = await streamed(talos.start('Race'));
  const wait = session.approval('make');
  talos.intercept = ({ method }) => {
    if (method === 'POST') session.settle(wait, { approvato: false });
    return undefined;
  };
  const popup = await extension.openPopup();
  await button(popup, 'Allow once').click();
  await expect(popup.getByRole('status')).toContainText('Already answered');
  await expect(popup.getByRole('article')).toHaveCount(0);
});

test('a sign-out is announced once, and ends when the user signs in again', async ({
  extension,
  talos,
}) => {
  talos.relaunch();
  await extension.expectBadge('!');
  await expect.poll(() => extension.notifications()).toHaveLength(1);
  const [id] = await extension.notifications();
  await extension.probe.evaluate((id) => chrome.notifications.clear(id), id);
  await extension.killWorker();
  const popup = await extension.openPopup();
  await expect(popup.getByText('Apri nel browser')).toBeVisible();
  await expect(popup.getByText('Nothing waiting')).toBeHidden();
  await popup.close();
  expect(await extension.notifications()).toEqual([]);

  talos.start('Back').approval('ls');
  await talos.tab.goto(talos.signInLink());
  await extension.expectBadge('1');
});

test('"watch only" shows a request and offers no answer', async ({ extension, talos }) => {
  await extension.configure([{ ...talos.connection, options: { watchOnly: true } }]);
  talos.start('Watched').approval('ls');
  const request = card(await extension.openPopup(), 'Watched');
  await expect(request).toContainText('watch only');
  await expect(button(request, 'Allow once')).toBeHidden();
});
