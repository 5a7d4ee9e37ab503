import { REFUSED_FACT, type Session } from '../../lib/model/session';
import { command, questions, sessionOf, turnOf, waitingFor } from './scripted-inbox';

const minutesAgo = (minutes: number) => Date.now() - minutes * 60_000;
const LONG = `Find out why ${'the nightly export of invoices '.repeat(6)}fails`;

/** Twelve sessions in all four groups, with long, odd and missing data. */
export function uglyBoard() {
  const claude: Partial<Session> = {
    agent: 'Claude Code',
    project: '/home/dev/work/storefront',
    branch: 'fix/vat-rounding',
    model: 'claude-opus-4-5-20251101',
    context: { used: 86_000, size: 200_000 },
    lines: { added: 128, removed: 40 },
    usage: { input: 1_200_000, output: 31_000, cost: 4.18 },
    terminal: { place: 'tmux work:2', canFocus: true },
    turnStartedAt: minutesAgo(12),
    commands: [
      { id: 'send', label: 'Send message', takesText: true },
      { id: 'stop', label: 'Stop', needsConfirmation: true },
    ],
  };
  const codex: Partial<Session> = {
    ...claude,
    agent: 'Codex',
    project: 'C:\\work\\billing',
    branch: `feature/${'b'.repeat(120)}`,
    model: 'gpt-5.2-codex',
    context: { used: 251_000, size: 272_000 },
    lines: { added: 12_480, removed: 1_903_000 },
    usage: { input: 48_000, output: 900 },
  };
  const ended = { state: 'finished', turnEndedAt: minutesAgo(190) } as const;
  return {
    sessions: [
      sessionOf('Cleanup', { ...claude, state: 'waiting', title: 'Clear the build cache' }),
      sessionOf('Region', { ...codex, state: 'waiting', title: LONG }),
      { ...sessionOf('Coupons', { ...claude, ...ended, title: 'Stack coupons' }), unread: true },
      sessionOf('Quota', { agent: 'OpenCode', state: 'failed', error: 'The quota is used up.' }),
      sessionOf('Tests', {
        ...claude,
        activity: 'in Bash: npm test -- --runInBand',
        facts: [{ label: REFUSED_FACT, value: 'Bash: git push --force: It rewrites history' }],
      }),
      sessionOf('Explore', { parentId: 'Tests', agent: 'Claude Code', activity: 'in Grep: vat' }),
      sessionOf('Silent', {
        ...codex,
        heardAt: minutesAgo(9),
        title: `Unbroken${'x'.repeat(150)}`,
      }),
      sessionOf('Retry', {
        agent: 'TALOS',
        state: 'retrying',
        error: '429',
        context: { used: 9_100 },
      }),
      sessionOf('Arabic', { ...claude, ...ended, title: 'إصلاح صفحة الدفع', lastMessage: 'تم.' }),
      sessionOf('Markup', {
        ...ended,
        title: '<b>a\u202Eb</b>',
        lastMessage: '## Summary\n**All** pass.',
      }),
      sessionOf('Stopped', { ...codex, state: 'stopped', turnEndedAt: minutesAgo(9_000) }),
      sessionOf('Idle', { agent: 'Copilot CLI', state: 'idle' }),
    ],
    put: [
      waitingFor('Cleanup', command('rm -rf ~/.cache/build'), { dangers: ['Deletes recursively'] }),
      waitingFor('Region', questions({ text: 'Which region should the bucket be in?' }, {})),
    ],
    turns: [
      turnOf('Coupons', {
        message: 'Coupons now stack. Shall I open a pull request?',
        hasWork: false,
      }),
      turnOf('Quota', { ending: 'failed', error: 'The quota is used up.', hasWork: false }),
    ],
  };
}
