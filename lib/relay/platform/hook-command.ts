export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * A POSIX command that runs a script in the Node that ran the setup, since a project's own may be
 * too old. If that Node is gone or broken, it takes the one on the PATH. `exec` lets signals reach
 * the script, so the command goes on only if no Node works.
 */
export function shellNodeCommand(script: string, args: string): string {
  const run = `NODE_OPTIONS= exec "$node" ${shellQuote(script)} ${args}`;
  return `for node in ${shellQuote(process.execPath)} node; do "$node" -v >/dev/null 2>&1 && ${run}; done`;
}

/**
 * How an agent runs a script of ours as a hook. It ends quietly if the script is gone. Windows may
 * have no POSIX shell, so there the agent starts Node itself, with `args`.
 */
export function hookCommand(script: string, arg: string): { command: string; args?: string[] } {
  if (process.platform === 'win32') {
    const load = 'try { require(process.argv[1]); } catch {}';
    return { command: process.execPath, args: ['-e', load, script, arg] };
  }
  return { command: `[ -f ${shellQuote(script)} ] && ${shellNodeCommand(script, arg)}; exit 0` };
}
