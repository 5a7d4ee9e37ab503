#!/usr/bin/env node
import type { JoinSession } from './copilot/extension';

/** Our Copilot extension loads this program as a library, and calls this. */
export async function serveCopilot(joinSession: JoinSession): Promise<void> {
  await (await import('./copilot/extension')).runExtension(joinSession);
}

// Claude Code waits for its hooks, so they skip the command line and its libraries.
if (process.argv[2] === 'claude-code-hook') {
  void import('./claude-code/hook').then(({ runHook }) => runHook());
} else if (require.main === module) {
  void import('./cli/program').then(({ runProgram }) => runProgram());
}
