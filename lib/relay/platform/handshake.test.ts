import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { greetClient, greetServer } from './handshake';

async function connection(): Promise<{ client: Socket; server: Socket }> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const client = connect((listener.address() as AddressInfo).port, '127.0.0.1');
  const [server] = await once(listener, 'connection');
  listener.close();
  for (const end of [client, server]) end.on('error', () => {});
  return { client, server };
}

test('with one key, the message that follows the handshake arrives whole', async () => {
  const { client, server } = await connection();
  void greetServer(client, 'key').then(() => client.end('an event'));
  await greetClient(server, 'key');
  expect(await text(server)).toBe('an event');
});

test('a client hangs up on a server with another key', async () => {
  const { client, server } = await connection();
  const greeted = greetClient(server, 'other');
  await expect(greetServer(client, 'key')).rejects.toThrow('does not know the key');
  await expect(greeted).rejects.toThrow('hung up');
});

test('a server hangs up on a client that proves nothing', async () => {
  const { client, server } = await connection();
  client.write(`${JSON.stringify({ ping: true, padding: 'x'.repeat(64) })}\n`);
  await expect(greetClient(server, 'key')).rejects.toThrow('does not know the key');
});
