import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import which from 'which';
import { startHook } from './servers/claude-code/hook';
import { bash } from './servers/claude-code/installed-hook';
import { Home, RELAY_PROGRAM } from './servers/relay/home';
import { answer, button, expect, needs } from './support/fixtures';
import { pairExtension, test } from './support/relay';

/** A network and a host name of its own. */
const NAMESPACES = process.getuid?.() === 0 ? '-nu' : '-rnu';

/** Runs a relay on a machine named `devbox`. Only the returned socket leads to its port. */
async function startOtherMachine(home: Home, port: string) {
  const socket = join(home.root, 'tunnel.sock');
  const script = `"$1" devbox && ip link set lo up && node "$2" setup --port ${port} && exec node "$3" "$4" ${port}`;
  const farEnd = resolve('e2e/servers/relay/other-machine.mjs');
  const args = [which.sync('hostname'), RELAY_PROGRAM, farEnd, socket];
  const machine = spawn('unshare', [NAMESPACES, 'sh', '-c', script, 'sh', ...args], {
    env: home.env,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  await expect.poll(() => existsSync(socket)).toBe(true);
  return { socket, shutDown: () => machine.stdin.end() };
}

/** The near end of a tunnel, as `ssh -L` makes it. */
async function openTunnel(socket: string, port = 0) {
  const clients = new Set<Socket>();
  const server = createServer((client) => {
    clients.add(client);
    pipeline(client, connect(socket), client, () => {});
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    drop(): void {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}

test('a second relay works behind a forwarded port of another number', async ({
  home,
  extension,
}) => {
  needs('unshare', 'ip', 'hostname');
  test.skip(spawnSync('unshare', [NAMESPACES, 'true']).status !== 0, 'Namespaces are not allowed.');
  const localLink = await home.setUp();
  await pairExtension(extension, localLink);

  // Both relays have the same port, as they do by default.
  const { port } = new URL(localLink);
  const remote = new Home();
  const machine = await startOtherMachine(remote, port);
  let tunnel = await openTunnel(machine.socket);
  try {
    const link = await remote.pairingLink();
    const options = await extension.open('/options.html');
    const paste = async (text: string) => {
      await options.getByRole('textbox', { name: 'Pairing link' }).fill(text);
      await button(options, 'Pair').click();
    };
    await paste(link);
    await expect(options.getByText(`ssh -N -L PORT:127.0.0.1:${port} MACHINE`)).toBeVisible();
    await paste(link.replace(`:${port}/`, `:${tunnel.port}/`));
    await expect(options.getByRole('region', { name: 'devbox' })).toContainText('Connected');

    const [near, far] = [startHook(home, bash('make here')), startHook(remote, bash('make there'))];
    await extension.expectBadge('2');
    const inbox = await extension.open('/popup.html?window');
    const cardOf = (command: string) => inbox.getByRole('article').filter({ hasText: command });
    await expect(cardOf('make here')).toContainText(hostname().split('.')[0].slice(0, 20));
    await expect(cardOf('make there')).toContainText('devbox');
    await answer(cardOf('make here'), 'Deny');
    expect((await near).stdout).toContain('"behavior":"deny"');

    tunnel.drop();
    await expect.poll(() => extension.tooltip()).toMatch(/cannot see devbox.*tunnel/is);
    tunnel = await openTunnel(machine.socket, tunnel.port);
    await expect.poll(() => extension.tooltip()).not.toMatch(/cannot see/i);
    await answer(cardOf('make there'), 'Allow once');
    expect((await far).stdout).toContain('"behavior":"allow"');
  } finally {
    tunnel.drop();
    machine.shutDown();
    await remote.close();
  }
});
