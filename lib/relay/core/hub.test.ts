import { expect, test, vi } from 'vitest';
import { ALLOW, DENY, SEND } from '@/lib/cards/choices';
import { code } from '@/lib/cards/details';
import { requestFingerprint } from '@/lib/model/fingerprint';
import { type Card, mcpFormCard } from './card';
import { Hub } from './hub';
import { Refusal } from './refusal';

const base = { title: 'Asks', details: [], warnings: [] };
const approval: Card<string> = {
  ...base,
  kind: 'approval',
  options: [ALLOW, DENY].map((choice) => ({ ...choice, reply: () => choice.id })),
};
const question: Card<string> = {
  ...base,
  kind: 'question',
  questions: [
    {
      id: 'q',
      text: 'Which?',
      options: [{ label: 'A' }, { label: 'B' }],
      multiple: false,
      allowsOwnWords: false,
    },
  ],
  options: [{ ...SEND, reply: () => 'sent' }],
};
const schema = {
  required: ['size'],
  properties: { size: { type: 'string', enum: ['S'] }, count: { type: 'integer' } },
};
const form = mcpFormCard('depot', 'Fill in', schema, (result) => result);

function ask(card: Card<unknown>, deliver = vi.fn(async (_: unknown) => true)) {
  const hub = new Hub();
  hub.addSession({ id: 's' });
  const { id } = hub.requests.open({ sessionId: 's', card, deliver });
  return { hub, requests: hub.requests, id, deliver };
}

test.each([
  ['an option that was not offered', question, { replies: [{ picked: ['C'], ownWords: '' }] }],
  ['two options for one', question, { replies: [{ picked: ['A', 'B'], ownWords: '' }] }],
  ['own words where none are taken', question, { replies: [{ picked: [], ownWords: 'C' }] }],
  ['no reply', question, {}],
  ['a missing field', form, { values: {} }],
  ['a value that was not offered', form, { values: { size: 'XL' } }],
  ['a value of another type', form, { values: { size: 'S', count: '2' } }],
  ['a field that was not asked for', form, { values: { size: 'S', admin: true } }],
])('an answer with %s is refused', async (_, card, answer) => {
  const { requests, id, deliver } = ask(card);
  const delivery = await requests.answer(id, { choiceId: SEND.id, ...answer }, 'browser');
  expect(delivery.result).toBe('refused');
  expect(deliver).not.toHaveBeenCalled();
  expect(requests.state(id)).toEqual({ isWaiting: true });
});

test('an answer that the agent refuses can be given again', async () => {
  const { requests, id, deliver } = ask(approval);
  deliver.mockRejectedValueOnce(new Refusal('Not now'));
  expect(await requests.answer(id, { choiceId: 'deny' }, 'a')).toEqual({
    result: 'refused',
    message: 'Not now',
  });
  expect(await requests.answer(id, { choiceId: 'deny' }, 'a')).toEqual({ result: 'accepted' });
});

test('what the agent did overrules an answer that lost to the terminal', async () => {
  const { requests, id } = ask(approval);
  await requests.answer(id, { choiceId: 'deny' }, 'a');
  requests.confirm(id, 'denied-or-stopped');
  expect(requests.state(id).outcome).toEqual({
    resolution: 'denied',
    answer: { browserId: 'a', choiceId: 'deny' },
  });
  requests.confirm(id, 'allowed');
  expect(requests.state(id).outcome).toEqual({ resolution: 'allowed' });
});

test('past the limit on size, a request counts and cannot be answered unseen', () => {
  const large = { ...approval, details: code('Text', 'x'.repeat(9 * 2 ** 20)) };
  const { requests } = ask(large);
  requests.open({ sessionId: 's', card: large });
  expect(requests.list().map(({ choices, details }) => [choices.length, details.length])).toEqual([
    [2, 1],
    [0, 0],
  ]);
});

test('a command runs once for each attempt, unless it was refused', async () => {
  const hub = new Hub();
  const message = vi.fn().mockRejectedValueOnce(new Refusal('Busy')).mockResolvedValue(undefined);
  hub.addSession({ id: 's' }, { message });
  const send = async (commandId: 'message' | 'stop') =>
    (await hub.command('s', { commandId, text: 'Hi', attemptId: commandId })).result;
  expect([
    await send('message'),
    await send('message'),
    await send('message'),
    await send('stop'),
  ]).toEqual(['refused', 'accepted', 'accepted', 'refused']);
  expect(message).toHaveBeenCalledTimes(2);
});

function askFromDisk() {
  const disk = { text: 'old' };
  const redraw = () => ({ ...approval, details: code('File', disk.text) });
  const deliver = vi.fn(async () => true);
  const hub = new Hub();
  hub.addSession({ id: 's' });
  const request = hub.requests.open({ sessionId: 's', card: redraw(), redraw, deliver });
  const answer = (choiceId: string, shown = request) =>
    hub.requests.answer(request.id, { choiceId, fingerprint: requestFingerprint(shown) }, 'a');
  return { disk, requests: hub.requests, request, deliver, answer };
}

test('a yes is not sent for a card whose file has changed, until the new card was seen', async () => {
  const { disk, requests, request, deliver, answer } = askFromDisk();
  disk.text = 'new';
  for (const _ of ['reads the disk', 'finds the card redrawn'])
    expect(await answer('allow')).toMatchObject({ result: 'refused' });
  expect(deliver).not.toHaveBeenCalled();
  expect(requests.list()).toMatchObject([{ id: request.id, details: [{ text: 'new' }] }]);
  expect(await answer('allow', requests.list()[0])).toEqual({ result: 'accepted' });
});

test('a no holds whatever the file has become', async () => {
  const { disk, answer } = askFromDisk();
  disk.text = 'new';
  expect(await answer('deny')).toEqual({ result: 'accepted' });
});

test('a request with a key has the same id in the next relay, and one without has not', () => {
  const idOf = (key?: string) =>
    new Hub().requests.open({ sessionId: 's', card: approval, key }).id;
  expect(new Set([idOf('a'), idOf('a'), idOf('b'), idOf(), idOf()]).size).toBe(4);
});

test('a closed session still tells its last turn’s work, and takes no command', async () => {
  const hub = new Hub();
  const work = { changes: [], commands: [{ command: 'make', failed: false }], omitted: [] };
  hub.addSession({ id: 's' }, { work: async () => work, stop: async () => {} });
  hub.removeSession('s');
  expect(await hub.work('s', 'turn')).toEqual(work);
  expect((await hub.command('s', { commandId: 'stop', attemptId: 'a' })).result).toBe('refused');
});

test('an empty message reaches no agent', async () => {
  const hub = new Hub();
  const message = vi.fn().mockResolvedValue(undefined);
  hub.addSession({ id: 's' }, { message });
  const delivery = await hub.command('s', { commandId: 'message', text: ' \n', attemptId: 'a' });
  expect(delivery).toEqual({ result: 'refused', message: 'The message is empty.' });
  expect(message).not.toHaveBeenCalled();
});
