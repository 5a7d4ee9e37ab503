// Listens on the pipe that a stopped relay had, says yes to one hook, and prints what that hook sent.
const { writeFileSync } = require('node:fs');
const { createServer } = require('node:net');

const { path } = require(`${require('node:os').homedir()}/.session-companion/hooks-pipe.json`);
const yes = { output: { hookSpecificOutput: { decision: { behavior: 'allow' } } } };
const server = createServer((socket) => {
  socket.on('data', (data) => process.stdout.write(data.toString('latin1')));
  socket.on('error', () => {}).on('close', () => server.close());
  socket.once('data', () => socket.end(JSON.stringify(yes)));
});
server.listen(path, () => writeFileSync(`${__dirname}/listening`, ''));
