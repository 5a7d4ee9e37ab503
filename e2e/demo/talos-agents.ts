import { setTimeout } from 'node:timers/promises';
import type { Json } from '../servers/talos/envelope';
import type { TalosSession } from '../servers/talos/session';
import type { TalosSimulator } from '../servers/talos/simulator';
import type { Wait } from '../servers/talos/waits';
import { WorkflowRun } from '../servers/talos/workflow-run';
import { COUPON_EDITS } from './coupon-edits';

const VAT_BEFORE = `import { round } from './money';

export function total(lines: Line[]): number {
  const net = lines.map((line) => line.price * line.quantity);
  return net.reduce((sum, amount) => sum + round(amount * 1.21), 0);
}
`;
const VAT_AFTER = VAT_BEFORE.replace(
  /return net.*/,
  'return round(net.reduce((sum, amount) => sum + amount, 0) * 1.21);',
);

const PLAN = `## Move orders to the new schema

1. Add \`orders_v2\` beside the old table.
2. Copy rows in batches of 1,000, **oldest first**.
3. Switch reads over, and keep the old table for a week.`;

/** One turn of a scripted agent. A stop or a redirect ends its script at the next step. */
class Turn {
  readonly #since: number;

  constructor(readonly session: TalosSession) {
    this.#since = session.journal.events.length;
  }

  async work(ms = 1_200): Promise<void> {
    await setTimeout(ms);
    this.#check();
  }

  async say(text: string): Promise<void> {
    await this.work();
    this.session.say(text);
    this.session.spend(2_400, text.length, 0.012);
  }

  async ask(wait: Wait): Promise<Json> {
    const outcome = await wait.outcome;
    await this.work(300);
    return outcome;
  }

  /** Calls a tool that needs approval. Resolves to whether it was given. */
  async use(action: Json & { tipo: string }, output: string): Promise<boolean> {
    const { tipo, comando, percorso } = action;
    const end = this.session.call(tipo, { comando, percorso });
    const { approvato } = await this.ask(this.session.approval(action));
    end(approvato ? output : 'Denied by the user.');
    return approvato === true;
  }

  #check(): void {
    const wasCut = this.session.journal.events
      .slice(this.#since)
      .some(({ type }) => type === 'RunError');
    if (wasCut) throw new DOMException('The turn was cut short.', 'AbortError');
  }
}

type Script = (turn: Turn, talos: TalosSimulator) => Promise<string>;

function play(session: TalosSession, talos: TalosSimulator, script: Script): Promise<void> {
  session.onMessage = (text) =>
    play(
      session,
      talos,
      async () => `You said:\n\n${text}\n\nA real agent would act on that; this one is scripted.`,
    );
  const turn = new Turn(session);
  return script(turn, talos)
    .then(async (lastWords) => {
      await turn.say(lastWords);
      session.finish(lastWords);
    })
    .catch((error) => {
      if (error.name !== 'AbortError') throw error;
    });
}

const fixRounding: Script = async (turn) => {
  turn.session.say('VAT may be rounded per line. The tests will show it.', 'Reasoning');
  await turn.say('Totals are a cent off on some orders. I will run the tests to reproduce it.');
  if (
    !(await turn.use({ tipo: 'shell', comando: 'npm test -- checkout' }, '1 failed, 41 passed'))
  ) {
    return 'Without the tests I cannot reproduce it, so I am stopping here.';
  }
  await turn.say('Reproduced: VAT is rounded on each line. Rounding once, on the total, fixes it.');
  const change = {
    tipo: 'file_edit',
    percorso: 'src/checkout/total.ts',
    contenutoPrima: VAT_BEFORE,
    contenutoProposto: VAT_AFTER,
  };
  return (await turn.use(change, 'Edited.'))
    ? 'Fixed. All 42 tests pass.'
    : 'I left the file as it was.';
};

const setUpTests: Script = async (turn) => {
  await turn.work(600);
  await turn.say('The integration suite is written, and needs a database to run on.');
  const options = [
    { label: 'SQLite', description: 'In memory, and starts at once', recommended: true },
    { label: 'Postgres', description: 'The same as production, in a container' },
  ];
  const question = {
    id: 'database',
    header: 'Database',
    question: 'Which one should the tests use?',
    options,
  };
  const { answers } = await turn.ask(turn.session.question(question));
  return `The suite now runs on ${(answers as Json | undefined)?.database ?? 'SQLite, my own choice'}.`;
};

const migrateOrders: Script = async (turn, talos) => {
  const { session } = turn;
  await turn.work(4_000);
  for (let plan = PLAN; ; ) {
    const { status, feedback } = await turn.ask(session.plan(plan));
    if (status === 'approved') break;
    plan = `${PLAN}\n4. As you asked: ${feedback ?? 'rehearse it on a copy first.'}`;
  }
  const run = new WorkflowRun(session.nextId('flow'), 'Copy orders', 4);
  session.runs.push(run);
  const helper = talos.start('Check the database login', { ...session.options, parent: session });
  await play(helper, talos, async (child) => {
    const allowed = await child.use(
      { tipo: 'leggi', percorso: '.env', segreto: { percorso: '.env' } },
      'DATABASE_URL=…',
    );
    return allowed ? 'The login works.' : 'I used the example settings instead.';
  });
  for (let step = 0; step < 4; step++) {
    await turn.work(4_000);
    run.finishStep();
  }
  const properties = {
    title: { type: 'string', title: 'Title', default: 'Drop the old orders table' },
    days: { type: 'integer', title: 'Due in days', minimum: 1, maximum: 30 },
  };
  const requestedSchema = { type: 'object', properties, required: ['title', 'days'] };
  const { action } = await turn.ask(
    session.elicit({ message: 'File a follow-up ticket.', requestedSchema }),
  );
  return `The orders are migrated, ${action === 'accept' ? 'and the' : 'but no'} ticket is filed.`;
};

const auditDependencies: Script = async (turn) => {
  await turn.say('Checking 214 packages for known advisories.');
  const end = turn.session.call('shell', { comando: 'npm audit' });
  await turn.work(300_000);
  end('0 vulnerabilities');
  return 'No advisories.';
};

const tidyBranch: Script = async (turn) => {
  await turn.work(200);
  await turn.say('I squashed six commits into one, so the remote branch must be overwritten.');
  const push = { tipo: 'shell', comando: 'git push --force origin release' };
  return (await turn.use(push, 'Forced update.'))
    ? 'The release branch now has one commit.'
    : 'I pushed nothing. The squashed commit is still here.';
};

const addCoupons: Script = async (turn) => {
  const { session } = turn;
  for (const [path, before, after] of COUPON_EDITS) session.write(path, before, after);
  session.call('shell', { comando: 'npm test -- coupons' })('1 failed', { exitCode: 1 });
  await turn.work(2_000);
  session.call('shell', { comando: 'npm test' })('46 passed', { exitCode: 0 });
  return 'The cart now takes a coupon code, and **all 46 tests pass**. An unknown code is ignored.';
};

const writeChangelog: Script = async (turn) => {
  await turn.work(3_000);
  turn.session.write(
    'CHANGELOG.md',
    '# Changelog\n',
    '# Changelog\n\n## 2.4.0\n\n- Coupon codes.\n',
  );
  return 'The changelog for **2.4.0** is written. Shall I also bump the version in `package.json`?';
};

export function startTalosAgents(talos: TalosSimulator): void {
  const cast: [string, string, string, Script][] = [
    ['Fix the checkout rounding', 'storefront', 'fix/vat', fixRounding],
    ['Tidy the release branch', 'infra', 'release', tidyBranch],
    ['Add coupon codes', 'storefront', 'coupons', addCoupons],
    ['Write the changelog', 'docs', 'main', writeChangelog],
    ['Set up integration tests', 'billing', 'tests', setUpTests],
    ['Migrate the orders table', 'warehouse', 'orders-v2', migrateOrders],
    ['Audit dependencies', 'storefront', 'main', auditDependencies],
  ];
  for (const [title, project, branch, script] of cast)
    void play(talos.start(title, { project, branch, prompt: `${title}.` }), talos, script);
}
