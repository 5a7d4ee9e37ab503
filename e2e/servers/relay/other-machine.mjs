// Runs in a network of its own, as the far end of a tunnel: passes a socket on to a loopback port.
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port] = process.argv.slice(2);
createServer((client) =>
  pipeline(client, connect(Number(port), '127.0.0.1'), client, () => {}),
).listen(socket);
// Its standard input closes when the test ends.
process.stdin.on('end', () => process.exit()).resume();
