import { expect, test } from 'vitest';
import type { Answer } from '@/lib/model/request';
import type { Card } from '../../core/card';
import { askCard } from './inputs';
import { permissionCard } from './permission';

const cardOf = (permissionRequest: object, promptRequest = {}) =>
  permissionCard({ permissionRequest, promptRequest }, '/shop');
const replyTo = (card: Card<unknown>, choiceId: string, rest: Partial<Answer> = {}) =>
  card.options.find(({ id }) => id === choiceId)?.reply({ choiceId, ...rest });

test('a move and a deletion are shown as such', () => {
  const before = { path: '/shop/a', content: 'one\n' };
  const after = { path: '/shop/.env', content: '1\n' };
  expect(cardOf({ kind: 'write', fileEdits: [{ before, after }] })).toMatchObject({
    title: 'Move a file',
    details: [{ path: '/shop/a', movedTo: '/shop/.env', before: 'one\n', after: '1\n' }],
    warnings: ['/shop/.env usually holds secrets.'],
  });
  expect(cardOf({ kind: 'write', fileEdits: [{ before }] }).title).toBe('Delete a file');
});

test('a yes to an address or a path may run its command, so the card shows both', () => {
  const fullCommandText = 'curl http://example.com -o /etc/x';
  const command = { text: fullCommandText, isCommand: true };
  expect(cardOf({ kind: 'url', url: 'http://example.com', fullCommandText })).toMatchObject({
    details: [{ text: 'http://example.com' }, command],
  });
  const card = cardOf({ kind: 'shell', fullCommandText }, { kind: 'path', paths: ['/etc/x'] });
  expect(card).toMatchObject({
    details: [command, { text: '/etc/x' }],
    warnings: ['/etc/x is outside the project.'],
  });
  expect(replyTo(card, 'session')).toBeUndefined();
});

test('a kind that we do not know shows every field', () => {
  expect(cardOf({ kind: 'memory', fact: 'Use tabs' })).toMatchObject({
    title: 'Use memory',
    details: [{ label: 'fact', text: 'Use tabs' }],
  });
});

test('lists become questions, whose answers go back as values or own words', () => {
  const properties = {
    db: { type: 'string', oneOf: [{ const: 'pg', title: 'Postgres' }] },
    cache: { type: 'boolean' },
    os: { type: 'array', items: { type: 'string', enum: ['Linux', 'macOS'] } },
  };
  const card = askCard({ message: 'How?', requestedSchema: { properties } });
  const replies = [
    { picked: ['Postgres'], ownWords: '' },
    { picked: ['No'], ownWords: '' },
    { picked: ['Linux'], ownWords: 'BSD' },
  ];
  expect(replyTo(card, 'answer', { replies })).toEqual({
    action: 'accept',
    content: { db: 'pg', cache: false, os: ['Linux', 'BSD'] },
  });
  expect(replyTo(card, 'skip')).toEqual({ action: 'cancel' });
  const withNumber = { properties: { ...properties, port: { type: 'integer' } } };
  expect(askCard({ message: 'How?', requestedSchema: withNumber }).kind).toBe('form');
});
