// Runs the command line in a job's file, and replaces that file with the result.
const { spawnSync } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');

const file = process.argv[2];
const { line, input, env, cwd } = JSON.parse(readFileSync(file, 'utf8'));
const options = { input, cwd, env: { ...process.env, ...env }, shell: true, encoding: 'utf8' };
const { status, stdout, stderr } = spawnSync(line, options);
writeFileSync(file, JSON.stringify({ code: status, stdout, stderr }));
