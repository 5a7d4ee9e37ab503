import { expect, test } from 'vitest';
import { ModLink } from './mod-link';

test.each([
  ['the session was stopped and nobody has sent input since', 'takes the next message only there'],
  ['The conversation was closed.', 'The conversation was closed.'],
])('the refusal “%s” reaches the person as “%s”', async (refusal, shown) => {
  const link = new ModLink(() => {});
  link.onPoll((text) => link.onDone(JSON.parse(text).id, refusal), new AbortController().signal);
  await expect(link.send({ type: 'reply', text: 'Go on' })).rejects.toThrow(shown);
  link.close();
});
