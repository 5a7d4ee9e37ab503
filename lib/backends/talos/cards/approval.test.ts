import { describe, expect, test } from 'vitest';
import { pass, setUp } from '../testing/setup';

const DONE = { status: 'done' };
const code = (label: string, text: string) => ({
  type: 'code',
  label,
  text,
  ...(label === 'Command' && { isCommand: true }),
});
const shell = (markers: object) => ({ tipo: 'shell', comando: 'make', ...markers });
const secret = (classe: string) => ({ segreto: { classe, percorso: 'D:\\key', frase: '…' } });
const outside = { fuoriDalProgetto: { verificato: true, cartella: 'D:\\lib', chiave: 'd:/lib' } };

describe.each([false, true])('with every stream taken: %s', (crowded) => {
  test.each([
    ['Allow once', true],
    ['Deny', false],
  ])('“%s” reaches TALOS', async (label, approvato) => {
    const { session, rig, card, pick, sent } = await setUp({ crowded });
    session.say('Building now.');
    const { id } = session.approval('make');
    expect(await card()).toMatchObject({ id, details: [code('Command', 'make')] });
    expect(rig.inbox.waiting()[0].source).toMatchObject({
      ancestry: ['Checkout'],
      branch: 'main',
      lastMessage: 'Building now.',
    });
    expect(await pick(label)).toEqual(DONE);
    await pass();
    expect(sent()).toEqual([['approve', { requestId: id, approvato }]]);
    expect([rig.badge?.text, rig.onScreen.size]).toEqual(['', 0]);
  });

  test('a request that replaces another between two polls is noticed', async () => {
    const { session, card } = await setUp({ crowded });
    const first = session.approval('make one');
    await card();
    session.settle(first, { approvato: true });
    const { id } = session.approval('make two');
    expect(await card()).toMatchObject({ id });
  });

  test("a sub-agent's request counts once, and is answered on its own id", async () => {
    const { server, session, rig, card, pick } = await setUp({ crowded });
    const child = server.start('Lint', { parent: session });
    child.approval('make');
    expect((await card()).choices.map(({ id }) => id)).toEqual(['allow', 'deny', 'redirect']);
    expect(rig.inbox.waiting()[0].source.ancestry).toEqual(['Checkout', 'Lint']);
    expect(await pick('Allow once')).toEqual(DONE);
    expect(server.accepted).toMatchObject([{ sessionId: child.id }]);
  });
});

test.each<[Record<string, unknown>, string, object[]]>([
  [{ tipo: 'prova', comando: 'npm test' }, 'Run a command', [code('Command', 'npm test')]],
  [
    { tipo: 'scrivi', percorso: 'a.ts', contenutoPrima: null, contenutoProposto: 'new' },
    'Create a file',
    [{ type: 'change', path: 'a.ts', before: null, after: 'new' }],
  ],
  [
    { tipo: 'file_edit', percorso: 'a.ts', contenutoPrima: 'old', contenutoProposto: '' },
    'Edit a file',
    [{ type: 'change', path: 'a.ts', before: 'old', after: '' }],
  ],
  [
    { tipo: 'scrivi', percorso: 'a.ts', contenutoProposto: 'new' },
    'Write a file',
    [code('File', 'a.ts'), code('Its whole new content', 'new')],
  ],
  [{ tipo: 'leggi', percorso: 'a.ts' }, 'Read a file', [code('File', 'a.ts')]],
  [{ tipo: 'elenca', percorso: 'D:\\' }, 'List a folder', [code('Path', 'D:\\')]],
  [
    { tipo: 'delega_sottotask', compito: 'Lint', modello: 'm', coordinazione: { motivo: 'tetto' } },
    'Start a sub-agent',
    [{ label: 'Task', text: 'Lint' }, code('Model', 'm'), { text: expect.stringMatching('limit') }],
  ],
  [
    { tipo: 'automation_create', bozza: { nome: 'Nightly', istruzioni: 'Build' } },
    'Create an automation',
    [code('Draft', 'Name: Nightly\nInstructions: Build')],
  ],
  [
    { tipo: 'automation_update', automazione: { id: 'a1' }, prima: { ora: 1 }, dopo: { ora: 2 } },
    'Change an automation',
    [code('Automation', 'id: a1'), code('Before', 'ora: 1'), code('After', 'ora: 2')],
  ],
  [
    { tipo: 'provider_exclude', fornitore: 'acme', cambi: [{ campo: 'x', prima: [], dopo: [1] }] },
    'Exclude a model provider',
    [code('Provider', 'acme'), code('Changes', 'Setting: x\nBefore: []\nAfter: [1]')],
  ],
  [{ tipo: 'provider_allow', fornitore: 'a' }, 'Allow a model provider', [code('Provider', 'a')]],
  [{ tipo: 'document_create', formato: 'pdf' }, 'Create a document', [code('formato', 'pdf')]],
  [{ tipo: 'generate_image', prompt: 'Owl' }, 'Generate an image', [code('prompt', 'Owl')]],
  [{ tipo: 'tool_create', nome: 'sum' }, 'Create a tool', [code('Name', 'sum')]],
  [{ tipo: 'notes_delete', id: 7 }, 'Use notes_delete', [code('id', '7')]],
  [
    { tipo: 'mcp_tool', server: 'db', attrezzo: 'drop', frase: 'Drops it' },
    'Use drop of the MCP server db',
    [{ text: 'Drops it' }],
  ],
])('action %# has a readable card', async (action, title, details) => {
  const { session, card } = await setUp();
  session.approval({ ...action, toolCallId: 'c1' });
  expect(await card()).toMatchObject({ title, details, warnings: [] });
});

test.each<[object, RegExp, string[]]>([
  [secret('segreto'), /D:\\key usually holds secrets/, ['path']],
  [secret('portachiavi'), /keychain/, ['path']],
  [secret('fuori-workspace'), /D:\\key is outside the project/, ['path']],
  [secret('fuori-workspace-nascosto'), /hidden folder/, ['path']],
  [outside, /D:\\lib is outside the project/, ['folder']],
  [{ fuoriDalProgetto: { verificato: false, cartella: null } }, /could not check/, []],
  [{ contenutoSospetto: { fonte: 'web', motivi: ['orders'] } }, /injection.*web, orders/, []],
  [{ trifecta: true }, /could leak/, []],
  [{ wslRoot: { distro: 'Debian' } }, /root in WSL \(Debian\)/, []],
  [{ percorsoDiRete: { ospite: 'nas' } }, /network share \(nas\)/, []],
  [{ fileDiControllo: true }, /May change a control file/, []],
])('%j is a warning, with only the grants that work', async (marker, warning, grants) => {
  const { session, card } = await setUp();
  session.approval(shell(marker));
  const { warnings, choices, details } = await card();
  expect(warnings).toEqual([expect.stringMatching(warning)]);
  expect(details).toEqual([code('Command', 'make')]);
  expect(choices.map(({ id }) => id)).toEqual(['allow', 'deny', ...grants, 'redirect']);
});

test.each([
  ['Allow this folder', 'cartella', 'D:\\lib and its subfolders'],
  ['Allow this path', 'percorso', 'exactly D:\\key'],
])('“%s” says what it covers, and sends its scope', async (label, ambito, reach) => {
  const { session, card, pick, sent } = await setUp();
  const { id } = session.approval(shell({ ...outside, ...secret('segreto') }));
  const { choices, warnings } = await card();
  expect(warnings).toHaveLength(2);
  expect(choices.find((choice) => choice.label === label)?.consequence).toContain(reach);
  expect(await pick(label)).toEqual(DONE);
  expect(sent()).toEqual([['approve', { requestId: id, approvato: true, ambito }]]);
});

test('a grant for the session approves, then saves a rule, where a rule would work', async () => {
  const { session, card, pick, sent } = await setUp();
  session.approval('make');
  await card();
  expect(await pick('Allow for this session')).toEqual(DONE);
  expect(sent()).toMatchObject([
    ['approve', { approvato: true }],
    ['settings', { unisciPermessiPerAttrezzo: { shell: 'sempre' }, rispettaNega: true }],
  ]);
  session.approval(shell({ sempreNonBasta: true }));
  expect((await card()).choices.map(({ id }) => id)).not.toContain('session');
});

test('“Deny and redirect” restarts the turn with the message', async () => {
  const { session, card, rig, pick, sent, view } = await setUp();
  const { outcome } = session.approval('make');
  expect((await card()).choices.at(-1)?.consequence).toContain('restarts the turn');
  expect(await pick('Deny and redirect', { note: ' Use just ' })).toEqual(DONE);
  await pass();
  expect(sent()).toEqual([['redirect', { messaggio: 'Use just' }]]);
  expect([await outcome, rig.cards, view()?.state]).toEqual([{ approvato: false }, [], 'running']);
  expect([...rig.onScreen]).toEqual([]);
});

test.each(['Allow once', 'Allow for this session', 'Deny and redirect'])(
  '“%s” on a request answered elsewhere touches nothing',
  async (label) => {
    const { session, card, pick, sent } = await setUp({ crowded: true });
    const first = session.approval('make one');
    await card();
    session.settle(first, { approvato: true });
    const { id } = session.approval('make two');
    expect(await pick(label, { note: 'No' })).toMatchObject({ status: 'gone' });
    expect([sent(), (await card()).id]).toEqual([[], id]);
  },
);

test('reminders neither double a request nor alert again', async () => {
  const { session, card, rig } = await setUp();
  session.approval('make');
  await pass(110_000);
  await card();
  expect(rig.alerted).toHaveLength(1);
});

test('an action that cannot be read counts, and can only be denied', async () => {
  const { session, card } = await setUp();
  session.approval({ cosa: 'tea' });
  expect(await card()).toMatchObject({
    details: [{ text: expect.stringContaining('tea') }],
    choices: [{ label: 'Deny' }],
  });
});

test('a release that vouches for some approvals keeps the others on their card', async () => {
  const { session, card } = await setUp();
  const vouched = session.approval('ls', { approvabileFuori: true });
  expect((await card()).needsCard).toBe(false);
  session.settle(vouched, { approvato: true });
  session.approval('make');
  expect((await card()).needsCard).toBe(true);
});
