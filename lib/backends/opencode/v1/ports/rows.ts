import type { DriverContext, Update } from '@/lib/engine/driver';
import { only } from '@/lib/engine/requests/scope';
import type { Terminals } from './terminals';

/** The rows of all terminals, each labelled by the one that runs it. */
export function rowsOf(terminals: Terminals, context: DriverContext): Update {
  const listed = terminals.sessions();
  const sessions = [...listed].map(([id, { info, directory }]) => {
    const owner = terminals.ownerOf(id);
    const labels = (owner ?? terminals.open.find((terminal) => terminal.listed.has(id)))?.labelsOf(
      id,
      directory,
    );
    const facts = {
      ...info.facts,
      ...(owner ? labels?.facts : { Terminal: 'None known. Continue it in a terminal.' }),
    };
    const isLost = terminals.all[0]?.isRunning(id) && !owner?.runs.has(id);
    return { ...info, ...labels, facts, state: isLost ? ('not-running' as const) : undefined };
  });
  return {
    sessions,
    // These wait on a port that is no longer among those that the user named.
    covers: context
      .requests()
      .flatMap((request) => (terminals.holderOf(request) ? [] : only(request))),
  };
}
