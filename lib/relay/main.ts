#!/usr/bin/env node
// Claude Code waits for its hooks, so they skip the command line and its libraries.
if (process.argv[2] === 'claude-code-hook') {
  void import('./claude-code/hook').then(({ runHook }) => runHook());
} else {
  void import('./cli/program').then(({ runProgram }) => runProgram());
}
