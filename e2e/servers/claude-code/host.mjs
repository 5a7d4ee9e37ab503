// Runs Claude Code without a terminal, as a script or an SDK's host does, and saves what came of it.
// Arguments: the file for the result, the prompt, and the command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const [resultFile, prompt, program, ...args] = process.argv.slice(2);
const claude = spawn(program, args);
const say = (message) => claude.stdin.write(`${JSON.stringify(message)}\n`);
const isStream = args.includes('stream-json');
const stdout = [];

/** The host refuses a command with “no” in it, allows the others, and fills every form in. */
function decide({ subtype, input }) {
  if (subtype === 'elicitation') return { action: 'accept', content: { carrier: 'bike' } };
  if (input.command?.includes('no')) return { behavior: 'deny', message: 'The host said no' };
  return { behavior: 'allow', updatedInput: input };
}

createInterface({ input: claude.stdout }).on('line', (line) => {
  if (!isStream) return stdout.push(line);
  const { type, request, request_id, result, permission_denials } = JSON.parse(line);
  if (type === 'control_request') {
    stdout.push(`asks ${request.tool_name ?? request.subtype}`);
    const response = { subtype: 'success', request_id, response: decide(request) };
    say({ type: 'control_response', response });
  } else if (type === 'result') {
    stdout.push(`${result} after ${permission_denials.length} denials`);
    claude.stdin.end();
  }
});
if (isStream) say({ type: 'user', message: { role: 'user', content: prompt } });
else claude.stdin.end(prompt);

const [stderr, [code]] = await Promise.all([text(claude.stderr), once(claude, 'close')]);
writeFileSync(`${resultFile}.part`, JSON.stringify({ code, stdout, stderr }));
renameSync(`${resultFile}.part`, resultFile);
