import { afterEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { addressRefusal, unusedHosts } from './host-access';

afterEach(() => vi.unstubAllEnvs());

test('only Firefox refuses plain http, and only beyond this machine', () => {
  const addresses = ['http://agents.test', 'https://agents.test', 'http://localhost:7'];
  const refused = () => addresses.filter(addressRefusal);
  expect(refused()).toEqual([]);
  vi.stubEnv('FIREFOX', 'true');
  expect(refused()).toEqual(['http://agents.test']);
});

test('a host is unused unless a connection, the manifest or damaged settings may need it', async () => {
  const own = 'http://localhost/*';
  const origins = [own, 'https://used.test/*', 'https://old.test/*', 'https://*/*'];
  vi.spyOn(fakeBrowser.runtime, 'getManifest').mockReturnValue({
    host_permissions: [own],
  } as never);
  vi.spyOn(fakeBrowser.permissions, 'getAll').mockResolvedValue({ origins } as never);
  const connections = [{ id: 'c', kind: 'any', name: '', url: 'https://used.test:8/v1' }];
  await fakeBrowser.storage.local.set({ settings: { version: 1, connections } });
  expect(await unusedHosts()).toEqual(['https://old.test/*']);
  await fakeBrowser.storage.local.set({ settings: { version: 2 } });
  expect(await unusedHosts()).toEqual([]);
});
