import { expect, test } from 'vitest';
import { titleAfterPrompt } from './session-title';

test.each([
  ['Now write the release notes', 'Now write the release notes'],
  ['yes, go on', 'Mend the cart'],
  ['> cart.js:2: const limit = 20;\nToo high.', 'Mend the cart'],
])('after the prompt %j, a session is named “%s”', (prompt, title) => {
  expect(titleAfterPrompt('Mend the cart', prompt)).toBe(title);
});
