const CART_BEFORE = `import { sum } from './money';

export function total(cart: Cart): number {
  return sum(cart.lines);
}
`;

const CART_AFTER = `import { discount } from './coupons';
import { sum } from './money';

export function total(cart: Cart): number {
  return sum(cart.lines) - discount(cart.coupon);
}
`;

const COUPONS = `const CENTS_OFF = new Map([['WELCOME', 500]]);

export function discount(code = ''): number {
  return CENTS_OFF.get(code.toUpperCase()) ?? 0;
}
`;

const TEST = `import { discount } from '../src/coupons';

test('a code works in any case', () => {
  expect(discount('welcome')).toBe(500);
});
`;

export const COUPON_EDITS: [path: string, before: string | null, after: string][] = [
  ['src/coupons.ts', null, COUPONS],
  ['src/cart.ts', CART_BEFORE, CART_AFTER],
  ['test/coupons.test.ts', null, TEST],
];
