import { expect, test } from 'vitest';
import { savePairing } from './connections';
import { parseSettings } from './settings-format';

test('pairing again renews a connection, and another server gets its own', () => {
  const known = { id: 'c1', kind: 'relay', name: 'Relay', url: 'http://localhost:7/' };
  const { settings } = parseSettings({
    version: 1,
    connections: [{ ...known, muted: true, paused: true }],
  });
  const secrets = { c1: 'old' };
  const pair = (url: string, secret: string) =>
    savePairing('relay', { name: 'Relay', url, secret }, settings, secrets);

  expect(pair('http://127.0.0.1:7', 'new')).toEqual({ name: 'Relay', renewed: true });
  expect(pair('http://127.0.0.1:8', 'own')).toEqual({ name: 'Relay 127.0.0.1:8', renewed: false });
  expect(settings.connections).toMatchObject([
    { id: 'c1', muted: true, paused: false },
    { url: 'http://127.0.0.1:8' },
  ]);
  expect(secrets).toEqual({ c1: 'new', [settings.connections[1].id]: 'own' });
});
