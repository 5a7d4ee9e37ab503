import { expect, test } from 'vitest';
import { Title } from './title';

const LONG = 'Checkout fails when the cart is empty,\nso find out why and mend it with a test';
const LATEST = 'Now write the release notes';

test.each([
  ['the whole first prompt', 'hi', 'hi', LATEST],
  ['a long first prompt', LONG, LONG, LATEST],
  ['a cut of the first prompt', LONG, 'Checkout fails when the cart is empt', LATEST],
  ['a word that the first prompt begins with', LONG, 'Checkout', 'Checkout'],
  ['nothing', LONG, undefined, LATEST],
])('the title of a session that is named with %s', (_, firstPrompt, name, expected) => {
  const title = new Title();
  title.name = name;
  title.onPrompt(firstPrompt);
  title.onPrompt(LATEST);
  expect(title.text).toBe(expected);
});
