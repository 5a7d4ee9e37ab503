import { expect, test } from 'vitest';
import { hostPattern, isExposed, serverAddress, webUrl } from './address';

test.each([
  ['127.0.0.1:4096', 'http://127.0.0.1:4096'],
  [' http://localhost:4096/ \n', 'http://localhost:4096'],
  ['HTTP://LOCALHOST:80', 'http://localhost'],
  ['[::1]:4096', 'http://[::1]:4096'],
  ['192.168.1.20:4096', 'http://192.168.1.20:4096'],
  ['agents.example.com', 'https://agents.example.com'],
  ['http://me:pw@127.0.0.1:4174/app?token=abc#top', 'http://127.0.0.1:4174'],
  ['javascript:alert(1)', undefined],
  ['file:///etc/hosts', undefined],
  ['"http://127.0.0.1:4096"', 'http://127.0.0.1:4096'],
  ['4096', undefined],
  ['http//127.0.0.1:4096', undefined],
  ['two words', undefined],
  ['', undefined],
])('%j is the address %j', (typed, address) => {
  expect(serverAddress(typed, false)).toBe(address);
});

test('a path is kept for servers that need one, without its trailing slashes', () => {
  expect(serverAddress('example.com/api//?key=abc', true)).toBe('https://example.com/api');
});

test('only plain http beyond loopback is exposed', () => {
  const addresses = [
    'http://127.0.0.1:1',
    'http://localhost',
    'https://example.com',
    'http://10.0.0.2',
    'http://127.0.0.1.example.com',
  ];
  expect(addresses.map(isExposed)).toEqual([false, false, false, true, true]);
});

test('a permission names no port, and only web addresses can be opened', () => {
  expect(hostPattern('https://example.com:8443/api')).toBe('https://example.com/*');
  expect([' JavaScript:x()', 'data:text/html,x', '/relative'].map(webUrl)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
