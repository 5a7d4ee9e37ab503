import { expect, test } from 'vitest';
import { withoutSecretLines } from './secret-lines';

const OLD = 'KEY=hunter2';
const patch = (path: string) => `Index: ${path}\n===\n@@ -1 +1 @@\n-${OLD}\n+KEY=new\n`;

test.each<[string, (path: string) => object]>([
  [
    'a card',
    (path) => ({ details: [{ type: 'change', path, before: OLD, after: `${OLD}\nA=1` }] }),
  ],
  ['TALOS', (percorso) => ({ azione: { percorso, contenutoPrima: OLD, contenutoProposto: OLD } })],
  [
    'a write by TALOS',
    (path) => ({
      delta: [{ path: `/file/${path.replaceAll('/', '~1')}`, prima: OLD, value: OLD }],
    }),
  ],
  [
    'Copilot',
    (path) => ({
      fileEdits: [{ before: { path, content: OLD } }],
      result: { detailedContent: `--- a${path}\n-${OLD}` },
    }),
  ],
  ['OpenCode 1', (path) => ({ state: { metadata: { diff: patch('a.ts') + patch(path) } } })],
  ['OpenCode 2', (file) => ({ metadata: { files: [{ file, patch: `-${OLD}` }] } })],
  [
    'Claude Code',
    (filePath) => ({ filePath, originalFile: OLD, structuredPatch: [{ lines: [OLD] }] }),
  ],
  ['Codex', (path) => ({ changes: [{ path, diff: OLD }] })],
  ['a rollout of Codex', (path) => ({ changes: { [path]: { type: 'delete', content: OLD } } })],
])('%s loses the lines of a secrets file, and of no other', (_, eventFor) => {
  expect(withoutSecretLines(JSON.stringify(eventFor('/shop/.env')))).not.toContain(OLD);
  const ordinary = JSON.stringify(eventFor('/shop/cart.ts'), null, 1);
  expect(withoutSecretLines(ordinary)).toBe(ordinary);
});

test('text that is no JSON stays as it is', () => {
  expect(withoutSecretLines('{"patch": cut')).toBe('{"patch": cut');
});
