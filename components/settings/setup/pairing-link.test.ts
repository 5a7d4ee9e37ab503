import fc from 'fast-check';
import { expect, test } from 'vitest';
import { manifest as relay } from '@/lib/backends/relay/manifest';
import type { Manifest } from '@/lib/model/connection';
import { findPairingLink } from './pairing-link';

const LINK = 'http://127.0.0.1:49374/auth/connect/aB3-x_9';
const MANIFESTS = new Map([
  ['plain', {}],
  ['by-path', { isPairingLink: ({ pathname }: URL) => pathname.startsWith('/auth/connect/') }],
  ['by-hash', { isPairingLink: ({ pathname }: URL) => pathname === '/join' }],
  ['relay', relay],
]) as Map<string, Manifest>;

function find(text: string) {
  const link = findPairingLink(text, MANIFESTS);
  return typeof link === 'string' ? link : `${link.kind} ${link.url}`;
}

test.each([
  `  ${LINK}\r\n`,
  `Open ${LINK}.`,
  `“${LINK}”`,
  `<${LINK}>`,
  `[pair](${LINK})`,
  `Link:${LINK} (valid for 5 minutes)`,
  `│ \x1b[36m${LINK}\x1b[0m │`,
  `\uFEFF${LINK.replace('aB3', 'aB\u200B3')}`,
  LINK.replace('http://', ''),
  `See https://example.com/docs, http://192.168.1.7:49374/auth/connect/other or ${LINK}`,
])('the link is found in %j', (text) => {
  expect(find(text)).toBe(`by-path ${LINK}`);
});

test('a code in the fragment stays with its link', () => {
  expect(find('http://localhost:7/join#A-b_')).toBe('by-hash http://localhost:7/join#A-b_');
});

test('a relay’s link may be broken at any place, but not cut short', () => {
  const link = `http://127.0.0.1:17420/pair-session-companion#${'0f'.repeat(16)}`;
  for (let at = 1; at < link.length; at++) {
    expect(find(`${link.slice(0, at)} \n ${link.slice(at)}`)).toBe(`relay ${link}`);
    expect(find(link.slice(0, at))).not.toMatch(/^relay/);
  }
});

test.each([
  [' ', 'Paste the link'],
  ['opencode pair', 'no link'],
  ['javascript:/auth/connect/x', 'no link'],
  ['http://127.0.0.1:49374', 'not a pairing link'],
])('%j is refused with its cause', (text, cause) => {
  expect(find(text)).toContain(cause);
});

test('no text around a link changes it', () => {
  const noise = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      expect(find(`${before} ${LINK} ${after}`)).toBe(`by-path ${LINK}`);
    }),
    { seed: 1 },
  );
});
