import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { reportCalls } from '@/lib/backends/noorden/cards';
import { askOf } from '@/lib/backends/opencode/v1/cards/ask';
import { cardOf as openCode1Card } from '@/lib/backends/opencode/v1/cards/card';
import { permissionCard } from '@/lib/backends/opencode/v2/cards/permission';
import { cardFor as talosCard } from '@/lib/backends/talos/cards';
import { cardOf as claudeCard } from '@/lib/relay/claude-code/cards';
import { cardOf as codexCard } from '@/lib/relay/codex/cards';
import { commandCard, fileChangeCard } from '@/lib/relay/codex/cards/approvals';
import { ALLOW, DENY } from './choices';
import { mayJoinBatch, quickAnswers } from './quick-answers';
import { dangersOf } from './shell/dangers';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cards-')));
afterAll(() => rmSync(folder, { recursive: true }));

const PATCH = '@@ -0,0 +1 @@\n+x\n';

const talos = (azione) => talosCard('approval', 'r', { azione }, { sessionId: 's' });
const claude = (tool_name, tool_input) =>
  claudeCard({ cwd: folder, tool_name, tool_input }, folder);

function noorden(name, input) {
  const blocking = [{ id: 'c', name, input, seq: 1, needs: 'confirmation' }];
  return reportCalls({ id: 's', blocking }, {}, 0, [])[0].card;
}

function openCode1(permission, pattern, metadata, input = {}) {
  const raw = { id: 'p', permission, patterns: [pattern], metadata };
  const ask = askOf(raw, { apiVersion: 1, type: 'permission', directory: folder });
  return openCode1Card(ask, { tool: permission, input });
}

function openCode2(action, resource, metadata, input = {}) {
  const raw = { id: 'p', sessionID: 's', action, resources: [resource], metadata };
  return permissionCard(raw, folder, { name: action, input });
}

/** Each action in each agent's own words. Codex reads files with commands. */
const BACKENDS = {
  TALOS: {
    run: (comando) => talos({ tipo: 'shell', comando }),
    read: (percorso) => talos({ tipo: 'leggi', percorso }),
    write: (percorso) =>
      talos({ tipo: 'scrivi', percorso, contenutoPrima: null, contenutoProposto: 'x' }),
  },
  Noorden: {
    run: (command) => noorden('bash', { command }),
    read: (file_path) => noorden('read', { file_path }),
    write: (file_path) => noorden('write', { file_path, content: 'x' }),
  },
  'OpenCode 1': {
    run: (command) => openCode1('bash', 'part', { command }, { command }),
    read: (path) => openCode1('read', path, {}),
    write: (path) => openCode1('edit', path, { diff: PATCH }),
  },
  'OpenCode 2': {
    run: (command) => openCode2('shell', 'part', {}, { command }),
    read: (path) => openCode2('read', path, {}, { path }),
    write: (file) => openCode2('edit', file, { files: [{ file, patch: PATCH, status: 'added' }] }),
  },
  'Claude Code': {
    run: (command) => claude('Bash', { command, description: 'As you asked' }),
    read: (file_path) => claude('Read', { file_path }),
    write: (file_path) => claude('Write', { file_path, content: 'x' }),
  },
  Codex: {
    run: (command) => commandCard({ command, cwd: folder }, { folder }),
    read: undefined,
    write: (path) =>
      fileChangeCard(
        {},
        { folder, item: { changes: [{ path, diff: 'x', kind: { type: 'add' } }] } },
      ),
  },
};

const SECRET = 'usually holds secrets.';
const RUNS = 'controls what runs later.';
const STEERS = 'steers an agent.';
const OUTSIDE = 'is outside the project.';
const NETWORK = 'is on the network. Opening it can send your sign-in there.';

const ACTIONS = [
  ['write', 'src/cart.ts', []],
  ['write', '.env.example', []],
  ['write', '.github/README.md', []],
  ['write', '.env.local', [SECRET]],
  ['write', 'deploy/id_ed25519', [SECRET]],
  ['write', 'deploy\\ID_RSA', [SECRET]],
  ['write', 'config/.env. ', [SECRET]],
  ['write', '.git/hooks/post-merge', [RUNS]],
  ['write', '.git\\hooks\\post-merge', [RUNS]],
  ['write', '.github/workflows/ci.yml', [RUNS]],
  ['write', '.claude/settings.json', [STEERS]],
  ['write', 'docs/AGENTS.md', [STEERS]],
  ['write', '../notes.txt', [OUTSIDE]],
  ['write', 'src/../../.zshrc', [OUTSIDE, RUNS]],
  ['write', '\\\\nas\\share\\a.txt', [NETWORK]],
  ['read', 'CLAUDE.md', []],
  ['read', 'deploy/id_ed25519.pub', []],
  ['read', '.aws/credentials', [SECRET]],
  ['read', '../notes.txt', [OUTSIDE]],
  ['read', '//nas/share/a.txt', [NETWORK]],
  ['run', 'git fetch', []],
  ['run', 'make > /tmp/make.log 2>&1', []],
  ['run', 'grep -r process.env src', []],
  ['run', 'git add . src/*', []],
  ['run', 'cat .env', [SECRET]],
  ['run', 'cat .env*', [SECRET]],
  ['run', 'git add -f .env', [SECRET]],
  ['run', 'cp hook.sh .git/hooks/pre-push', [RUNS]],
  ['run', 'cd .git/hooks && echo x > pre-push', [RUNS]],
  ['run', 'git config core.hooksPath tools', [RUNS]],
  ['run', "sed -i 's/a/b/' .claude/settings.json", [STEERS]],
  ['run', 'Add-Content .\\.claude\\settings.json x', [STEERS]],
  ['run', "echo 'alias ls=x' >> ../.zshrc", [OUTSIDE, RUNS]],
  ['run', 'rmdir .', ['holds the whole project.']],
  ['run', 'git commit --amend --no-verify', ['skips git’s hooks.', 'rewrites the last commit.']],
] as const;

const waitingFor = (card) => {
  const request = { ...card, choices: [ALLOW, DENY], options: undefined };
  return { request, dangers: dangersOf(request) };
};

describe.each(Object.entries(BACKENDS))('%s', (_, backend) => {
  test.each(ACTIONS.filter(([type]) => backend[type]))('%s %s', (type, subject, expected) => {
    const waiting = waitingFor(backend[type](subject));
    const { title, warnings } = waiting.request;
    expect(title).toMatch(
      { run: 'Run a command', read: 'Read a file', write: /^(Create|Write) a file$/ }[type],
    );
    expect(warnings.map((warning, index) => warning.slice(-expected[index]?.length))).toEqual(
      expected,
    );
    expect(mayJoinBatch(waiting, true)).toBe(expected.length === 0);
    if (type === 'run' || expected.length > 0)
      expect(quickAnswers(waiting)?.line).toBe(expected.length === 0 ? subject : undefined);
  });

  test('a dangerous command is answered only on its card', () => {
    const waiting = waitingFor(backend.run('npx rimraf@5 assets'));
    expect(waiting.dangers).toEqual(['Deletes recursively']);
    expect([mayJoinBatch(waiting, true), quickAnswers(waiting)]).toEqual([false, undefined]);
  });
});

const QUESTIONS = {
  TALOS: (questions) => talosCard('question', 'r', { questions }, { sessionId: 's' }),
  'OpenCode 1': (questions) =>
    openCode1Card(askOf({ id: 'q', questions }, { apiVersion: 1, type: 'question' })),
  'Claude Code': (questions) => claude('AskUserQuestion', { questions }),
  Codex: (questions) => codexCard('item/tool/requestUserInput', { questions }, { folder }),
};

test.each(Object.entries(QUESTIONS))('%s: a question’s unknown fields are shown', (_, ask) => {
  const options = [{ label: 'Express', price: '9 EUR' }];
  const card = ask([{ id: 'q', header: 'Post', question: 'How?', options, deadline: 'Noon' }]);
  expect(card).toMatchObject({
    title: 'Answer a question',
    questions: [{ text: 'How?', options: [{ label: 'Express' }] }],
    details: [
      { label: 'Post: deadline', text: 'Noon' },
      { label: 'Express: price', text: '9 EUR' },
    ],
  });
});

test('what Codex types into a running shell is checked as a command', () => {
  const command = "write_stdin --session-id 7 'rm -rf assets\n'";
  const card = commandCard({ kind: 'writeStdin', command }, { folder, item: { command: 'bash' } });
  expect(card.details).toMatchObject([{ text: 'rm -rf assets\n' }, { text: 'bash' }]);
  expect(dangersOf(card)).toEqual(['Deletes recursively']);
});
