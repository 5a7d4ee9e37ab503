// Runs in a terminal's own network, and passes a loopback port on to the scripted model's socket.
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, portFile] = process.argv.slice(2);
const server = createServer((client) => pipeline(client, connect(socket), client, () => {}));
server.listen(0, '127.0.0.1', () => writeFileSync(portFile, String(server.address().port)));
