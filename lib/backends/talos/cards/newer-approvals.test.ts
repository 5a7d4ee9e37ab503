import { expect, test } from 'vitest';
import type { Json } from '@/e2e/servers/talos/envelope';
import { pass, setUp } from '../testing/setup';

const version = '0.2.3';
const shell = (markers: Json) => ({ tipo: 'shell', comando: 'make', ...markers });
const wslRoot = { distro: 'Debian', utente: 'root' };
const percorsoDiRete = { ospite: 'nas', ambito: 'sessione' };
const fuoriDalProgetto = { verificato: true, cartella: 'D:\\lib', chiave: 'd:/lib' };
const tool = { tipo: 'mcp_tool', server: 'db', attrezzo: 'drop', argomenti: { nome: 'a' } };
const calls = ['a', 'b'].map((nome) => ({ toolCallId: nome, argomenti: { nome } }));
const grouped = { ...tool, gruppo: { totale: 5, chiamate: calls, nonMostrate: 3 } };
const [ONCE, SESSION] = ['Allow once', 'Allow for this session'];

/** By label, `approvato` and `ambito`. */
type Sent = Record<string, [boolean, string?]>;
const TOOL: Sent = {
  'Allow this tool': [true, 'strumento'],
  'Deny this tool': [false, 'strumento'],
};

test.each<[string, '0.1.25' | '0.2.3', Json, Sent]>([
  [
    'a critical deletion',
    version,
    shell({ cancellazioneCritica: { perche: 'casa' }, wslRoot, percorsoDiRete, fuoriDalProgetto }),
    { [ONCE]: [true] },
  ],
  ['a session on a share', '0.1.25', shell({ percorsoDiRete }), { [SESSION]: [true] }],
  ['root in WSL', '0.1.25', shell({ wslRoot }), { [SESSION]: [true] }],
  ['root in WSL', version, shell({ wslRoot }), { [ONCE]: [true, 'volta'], [SESSION]: [true] }],
  ['root in WSL on a share', version, shell({ wslRoot, percorsoDiRete }), { [SESSION]: [true] }],
  [
    'a read-only session',
    version,
    shell({ soloUnaVolta: true, fuoriDalProgetto }),
    { [ONCE]: [true] },
  ],
  ['a connector’s tool', version, tool, { [ONCE]: [true], ...TOOL }],
  ['a plugin’s tool', version, { tipo: 'plugin_tool' }, { [ONCE]: [true], ...TOOL }],
  [
    'a home-made tool in a read-only session',
    version,
    { tipo: 'forge_tool', soloUnaVolta: true },
    { [ONCE]: [true], 'Deny this tool': [false, 'strumento'] },
  ],
  [
    'an emulated call',
    version,
    { tipo: 'chiamata-dal-testo', nome: 'leggi', emulata: true, semprePersona: true },
    { [ONCE]: [true], 'Allow this tool': [true, 'strumento'] },
  ],
  [
    'grouped calls',
    version,
    grouped,
    {
      [ONCE]: [true],
      'Allow all 5 calls': [true, 'risposta'],
      'Deny all 5 calls': [false, 'risposta'],
      ...TOOL,
    },
  ],
])('%s in %s offers just the answers that TALOS takes', async (_, version, action, expected) => {
  const { session, card, pick, sent } = await setUp({ version });
  for (const [label, [approvato, ambito]] of Object.entries(expected)) {
    const { id: requestId } = session.approval(action);
    const labels = (await card()).choices.map((choice) => choice.label);
    expect(labels.filter((one) => !/^Deny( and redirect)?$/.test(one))).toEqual(
      Object.keys(expected),
    );
    expect(await pick(label)).toEqual({ status: 'done' });
    expect(sent().at(-1)).toEqual(['approve', { requestId, approvato, ambito }]);
  }
});

test.each([
  ['casa', 'May delete your home folder: C:\\Users\\ada'],
  ['disco', 'May delete something vital (disco): C:\\Users\\ada'],
])(
  'a critical deletion for the reason “%s” warns, and shows TALOS’s sentence',
  async (perche, warning) => {
    const { session, card } = await setUp({ version });
    const words = { frase: 'This is your home.', fraseChiave: 'k', fraseParams: {} };
    session.approval(
      shell({ cancellazioneCritica: { percorso: 'C:\\Users\\ada', perche, ...words } }),
    );
    expect(await card()).toMatchObject({
      warnings: [warning],
      details: [{ text: 'make' }, { text: 'This is your home.' }],
    });
  },
);

test('every yes that lasts the session says so', async () => {
  const { session, card } = await setUp({ version });
  session.approval(shell({ wslRoot, percorsoDiRete, fuoriDalProgetto }));
  const yeses = (await card()).choices.filter(({ label }) => label.startsWith('Allow'));
  const lasts = expect.stringContaining(
    'root in WSL and this network share for the rest of the session',
  );
  expect(yeses.map(({ consequence }) => consequence)).toEqual([lasts, lasts]);
});

test('grouped calls are listed, with how many are not, and a plain yes covers the first', async () => {
  const { session, rig, card, pick } = await setUp({ version });
  session.approval(grouped, { approvabileFuori: true });
  const { details, choices, needsCard } = await card();
  expect(details).toMatchObject([
    { label: 'nome', text: 'a' },
    { label: 'Call 2 of 5', text: '{\n  "nome": "b"\n}' },
    { text: 'TALOS does not list the other 3 calls.' },
  ]);
  expect([needsCard, choices[0].consequence]).toEqual([true, 'Covers the first call only.']);
  expect(choices[2].consequence).toContain('including 3 that TALOS does not show');
  await pick('Deny all 5 calls');
  await pass();
  expect(rig.decisions).toMatchObject([{ decision: 'Denied (Deny all 5 calls)' }]);
});

test('a repeated call says that a no ends the turn', async () => {
  const { session, card } = await setUp({ version });
  session.approval({ tipo: 'giri-in-tondo', strumento: 'leggi', volte: 6 });
  expect(await card()).toMatchObject({
    title: 'Go on after repeating a call',
    details: [{ text: 'leggi' }, { label: 'Times repeated', text: '6' }],
    choices: [{}, { label: 'Deny', consequence: 'Ends the turn.' }, {}],
  });
});

test('a field that we do not understand is shown, wherever in a request it is', async () => {
  const { session, rig } = await setUp({ version });
  session.approval(
    shell({ vuoto: null, segreto: { percorso: '.env', copia: true }, fraseChiave: 'k' }),
  );
  session.question({ id: 'q', question: 'Buy?', costo: 9, options: [{ label: 'Yes', rate: 2 }] });
  session.elicit({ message: 'Who?', requestedSchema: {}, scadenza: 60 });
  await pass();
  expect(rig.cards.map(({ details }) => details.map((one) => 'label' in one && one.label))).toEqual(
    [['Command', 'vuoto', 'segreto.copia'], ['q: costo', 'Yes: rate'], ['scadenza']],
  );
});

test('a scope that this TALOS does not take leaves the request open', async () => {
  const { server, session, card, pick } = await setUp();
  session.approval(tool);
  await card();
  expect(await pick('Deny this tool')).toMatchObject({
    message: expect.stringMatching('This version'),
  });
  expect(server.violations.splice(0)).toHaveLength(1);
  expect(await pick('Deny')).toEqual({ status: 'done' });
});
