import { expect, test } from 'vitest';
import { MAX_QUEUED, MessageQueue } from './message-queue';

test('a message that was handed back stays until the next prompt, and takes no waiting one along', () => {
  let shown: object[] = [];
  const queue = new MessageQueue((messages) => {
    shown = messages;
  });
  queue.add('Too late');
  queue.handBack();
  queue.add('In time');
  expect(shown).toMatchObject([{ text: 'Too late', undelivered: true }, { text: 'In time' }]);
  queue.onPrompt();
  expect(shown).toMatchObject([{ text: 'In time' }]);
});

test('a full queue refuses a message, and loses none', () => {
  const queue = new MessageQueue(() => {});
  for (let count = 0; count < MAX_QUEUED; count++) queue.add('Hi');
  expect(() => queue.add('One more')).toThrow('At most');
  expect(queue.waiting).toHaveLength(MAX_QUEUED);
});
