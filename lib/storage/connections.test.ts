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

  expect(pair('http://127.0.0.1:7', 'new')).toMatchObject({ name: 'Relay', renewed: true });
  expect(pair('http://127.0.0.1:8', 'own')).toMatchObject({
    name: 'Relay 127.0.0.1:8',
    renewed: false,
  });
  expect(settings.connections).toMatchObject([
    { id: 'c1', muted: true, paused: false },
    { url: 'http://127.0.0.1:8' },
  ]);
  expect(secrets).toEqual({ c1: 'new', [settings.connections[1].id]: 'own' });
});

test('a server that moved keeps its connection, and one at its new address goes', () => {
  const at = (id: string, port: number) => ({
    id,
    kind: 'relay',
    name: id,
    url: `http://127.0.0.1:${port}`,
  });
  const { settings } = parseSettings({
    version: 1,
    connections: [at('dead', 8), at('moved', 7), at('other', 9)],
  });
  const secrets = { dead: 'a', moved: 'b', other: 'c' };
  savePairing('relay', { ...at('Relay', 8), secret: 'new', renews: ['moved'] }, settings, secrets);

  expect(settings.connections).toMatchObject([at('moved', 8), at('other', 9)]);
  expect(secrets).toEqual({ moved: 'new', other: 'c' });
});
