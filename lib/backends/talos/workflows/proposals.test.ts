import { describe, expect, test } from 'vitest';
import { Refusal, VERSIONS } from '@/e2e/servers/talos/envelope';
import { Proposal } from '@/e2e/servers/talos/proposal';
import { pass, setUp } from '../testing/setup';

const DONE = { status: 'done' };
const START = 'Approve and start';

async function withProposal(content = {}) {
  const all = await setUp();
  const proposal = new Proposal(all.session, 'Audit', { content });
  await all.card();
  return { ...all, proposal };
}

describe.each(VERSIONS)('in %s', (version) => {
  test('a proposal shows its phases, budget and warnings, and is approved and started', async () => {
    const { session, rig, pick, sent, view } = await setUp({ version });
    const warnings = [{ code: 'COST', message: 'A cost is unknown.', subjects: ['report'] }];
    new Proposal(session, 'Audit', {
      content: { preflight: { warningCount: 3, warnings }, deadline: 'noon' },
    });
    await pass(0);
    expect(rig.cards).toMatchObject([
      {
        needsCard: true,
        warnings: ['A cost is unknown. (report)', 'TALOS does not list 2 more problems.'],
        details: [
          { text: 'Audit' },
          { label: 'Objective' },
          { text: '1. Read the imports (2 steps)\n2. Report (1 step)' },
          {
            text: expect.stringMatching(
              /^Up to 20 minutes, 40 model requests.*No limit on cost\.$/,
            ),
          },
          { text: 'capabilityCeiling: read' },
          { label: 'deadline', text: 'noon' },
        ],
      },
    ]);
    expect(view()?.state).toBe('running');
    expect(await pick(START)).toEqual(DONE);
    await pass(4_000);
    expect(sent().map(([route]) => route)).toEqual(['workflow/approve', 'workflow/start']);
    expect([rig.cards, view()?.workflowRuns]).toMatchObject([[], [{ status: 'running' }]]);
  });
});

test('without a stream, a proposal is found when the turn ends', async () => {
  const { session, rig, card } = await setUp({ crowded: true });
  new Proposal(session, 'Audit');
  session.finish();
  await card();
  await pass();
  expect(rig.alerted.filter((id) => id.includes('proposal'))).toHaveLength(1);
});

test('one that started by itself waits for nobody', async () => {
  const { session, rig } = await setUp();
  new Proposal(session, 'Audit', { startsItself: true });
  await pass();
  expect([rig.cards, rig.alerted]).toEqual([[], []]);
});

test('only the highest version waits, on whichever page of the list it is', async () => {
  const { session, card, proposal } = await withProposal();
  new Proposal(session, 'Audit again', { revises: proposal });
  for (let n = 0; n < 55; n++) new Proposal(session, `Other ${n}`, { startsItself: true });
  expect((await card()).details[0]).toMatchObject({ text: 'Audit again' });
});

test('one approved in TALOS still waits for its start, and one started there does not', async () => {
  const { session, rig, card, pick, sent, proposal } = await withProposal();
  proposal.status = 'approved';
  await pass(4_000);
  expect(await pick('Start')).toEqual(DONE);
  expect([sent().length, rig.alerted.length]).toEqual([1, 1]);

  const second = new Proposal(session, 'Second');
  await card();
  second.start();
  expect(await pick(START)).toMatchObject({ status: 'gone' });
  await pass(3_000);
  expect(session.runs).toHaveLength(2);
  expect(rig.decisions[1]).toMatchObject({ decision: 'Allowed', where: 'elsewhere' });
});

test('a run that someone starts between our two commands is not started again', async () => {
  const { server, session, pick, proposal } = await withProposal();
  server.intercept = ({ url }) => {
    if (!url.endsWith('/approve')) return undefined;
    proposal.status = 'approved';
    proposal.start();
    return undefined;
  };
  expect(await pick(START)).toMatchObject({ status: 'gone' });
  expect(session.runs).toHaveLength(1);
});

test('a start that arrives after its retry by another worker starts no second run', async () => {
  const { server, session, rig, pick } = await withProposal();
  const delayed: Request[] = [];
  server.intercept = (request) => {
    if (!request.url.endsWith('/start')) return undefined;
    delayed.push(request);
    return new Response('Gateway timeout', { status: 504 });
  };
  expect(await pick(START)).toMatchObject({ status: 'unknown' });
  server.intercept = undefined;
  await rig.restartBrowser();
  await pass();
  expect(await pick('Start')).toEqual(DONE);
  expect((await server.handle(delayed[0])).status).toBe(202);
  expect(session.runs).toHaveLength(1);
});

test.each([
  ['approve', 409, 'WORKFLOW_VERSION_SUPERSEDED', /^The workflow has changed/],
  ['approve', 503, 'WORKFLOW_STORE_UNAVAILABLE', /^Workflows are not available/],
  ['start', 503, 'WORKFLOW_RUNTIME_NOT_READY', /approved, but was not started.*not available/],
])('a refusal of %s with %i %s keeps the card, and says why', async (route, status, code, why) => {
  const { server, session, card, pick } = await withProposal();
  server.intercept = ({ url }) =>
    url.endsWith(route) ? new Refusal(status, code).toResponse() : undefined;
  expect(await pick(START)).toEqual({ status: 'failed', message: expect.stringMatching(why) });
  await card();
  expect(session.runs).toEqual([]);
});

test('steps that write are a warning, and so is the refusal to start them', async () => {
  const { server, rig, pick } = await withProposal({ counts: { writers: 2 } });
  expect(rig.cards[0].warnings).toEqual(['Has 2 steps that can change files.']);
  expect(await pick(START)).toMatchObject({ message: expect.stringContaining('steps that write') });
  expect(server.violations.splice(0)).toEqual([expect.stringContaining('START_UNSUPPORTED')]);
});

test('an old one counts without an alert, and once dismissed stays away', async () => {
  const { session, rig, card, pick, sent } = await setUp({ crowded: true });
  const proposal = new Proposal(session, 'Audit');
  Object.assign(proposal, { createdAt: '2020-01-01T00:00:00Z', soloLettura: true });
  await rig.restartBrowser();
  expect(await card()).toMatchObject({ choices: [{ label: 'Dismiss' }] });
  expect(await pick('Dismiss')).toMatchObject(DONE);
  await rig.restartBrowser();
  await pass();
  expect([rig.cards, rig.alerted, sent()]).toEqual([[], [], []]);
});

test('one whose content cannot be read still counts, and cannot be started', async () => {
  const { server, session, card } = await setUp();
  server.intercept = ({ url }) =>
    url.includes('/versions/') ? new Refusal(500, 'INTERNAL_ERROR').toResponse() : undefined;
  new Proposal(session, 'Audit');
  expect(await card()).toMatchObject({ choices: [{ label: 'Dismiss' }] });
  server.intercept = undefined;
  await pass(3_000);
  expect((await card()).choices[0].label).toBe(START);
});
