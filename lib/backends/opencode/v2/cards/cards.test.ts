import { expect, test } from 'vitest';
import { formCard } from './form';
import { permissionCard } from './permission';

const ids = { id: 'per_1', sessionID: 'ses_1' };
const source = { type: 'tool', messageID: 'msg_1', id: 'call_1' };
const shell = { ...ids, source, action: 'shell', resources: ['rm x'] };

test('a command is partial until its call is known, and says so if that is never found', () => {
  expect(permissionCard(shell, '/app').partial).toBe(true);
  const card = permissionCard(shell, '/app', { name: '', input: {} });
  expect(card.partial).toBeUndefined();
  expect(card.warnings).toEqual([expect.stringContaining('does not show all')]);
});

test('fields that we do not know are shown, wherever they are', () => {
  const raw = { ...shell, message: 'Careful', metadata: { sandbox: false } };
  const input = { command: 'cd .. && rm x', asRoot: true };
  expect(permissionCard(raw, '/app', { name: 'shell', input }).details).toEqual([
    { type: 'code', label: 'Command', text: 'cd .. && rm x', isCommand: true },
    { type: 'code', label: 'asRoot', text: 'true' },
    { type: 'code', label: 'sandbox', text: 'false' },
    { type: 'code', label: 'message', text: 'Careful' },
  ]);
});

test('a scheduled command warns that nobody will be watching', () => {
  const metadata = { unattended: true, when: 'hourly', run: { command: 'cd / && make' } };
  const card = permissionCard({ ...ids, action: 'shell', resources: ['make'], metadata }, '/app');
  expect(card.warnings).toContainEqual(expect.stringContaining('schedule'));
  expect(JSON.stringify(card.details)).toContain('cd / && make');
});

test.each([
  ['/app/src', '../README.md', '/app/README.md', undefined],
  ['C:\\app', 'src/a.ts', 'C:\\app\\src\\a.ts', undefined],
  ['/app', 'a.ts', '/app/old/a.ts', 'old/a.ts'],
  ['/app', 'a.ts', '/etc/a.ts', '/etc/a.ts'],
])('in %s, a patch of %s with the header %s is moved from %s', (directory, file, header, from) => {
  const files = [{ file, patch: `Index: ${header}\n===\n`, status: 'modified' }];
  const raw = { ...ids, action: 'edit', resources: [file], metadata: { files } };
  const [change] = permissionCard(raw, directory).details;
  expect(change).toEqual({
    type: 'patch',
    patch: files[0]?.patch,
    path: from ?? file,
    movedTo: from && file,
  });
});

test('a form keeps its conditions and suggestions, and its page to visit', () => {
  const fields = [
    { key: 'gift', type: 'boolean' },
    {
      ...{ key: 'to', type: 'string', custom: true, options: [{ value: 'me', label: 'Myself' }] },
      when: [{ key: 'gift', op: 'neq', value: false }],
    },
    { key: 'pay', type: 'external', url: 'https://shop.example/pay' },
  ];
  expect(
    formCard({ id: 'frm_1', sessionID: 'global', title: 'Order', fields }, '/app'),
  ).toMatchObject({
    kind: 'form',
    url: 'https://shop.example/pay',
    fields: [
      { type: 'boolean' },
      {
        type: 'text',
        description: 'Suggested: me (Myself)',
        when: [{ key: 'gift', is: false, value: false }],
      },
    ],
  });
});

test('the arguments of an MCP tool come before the script that calls it, and are judged', () => {
  const raw = {
    ...ids,
    action: 'disk_save',
    resources: ['*'],
    metadata: { input: { path: '.env' } },
  };
  expect(permissionCard(raw, '/app', { name: 'execute', input: { code: 'save()' } })).toMatchObject(
    {
      details: [{ label: 'path', text: '.env' }, { text: 'save()' }],
      warnings: ['.env usually holds secrets.'],
    },
  );
});
