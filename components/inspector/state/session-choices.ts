import type { Imported } from '@/lib/inspector/files/collector';
import type { ConnectionView, SessionView } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import type { LoggedSession } from '@/lib/storage/event-log/database';

export interface ChoiceGroup {
  label: string;
  choices: { value: string; label: string }[];
}

/** Session keys are escaped, so none holds a space. */
export function importChoice(file: number, session?: number): string {
  return `file ${file} ${session ?? ''}`;
}

export function readImportChoice(choice: string): { file: number; session?: number } | undefined {
  const [, file, session] = choice.split(' ');
  return file ? { file: Number(file), session: session ? Number(session) : undefined } : undefined;
}

/** The sessions that servers list and those that only the log remembers, by server; then files. */
export function sessionChoices(
  connections: ConnectionView[],
  listed: SessionView[],
  logged: LoggedSession[],
  imports: Imported[],
): ChoiceGroup[] {
  const sessions = new Map<string, { connectionId: string; id: string; title: string }>();
  const servers = new Map(connections.map(({ id, name }) => [id, name]));
  for (const { key, connectionId, session } of listed)
    sessions.set(key, { connectionId, id: session.id, title: session.title });
  for (const { key, connectionId, sessionId, title, server } of logged) {
    if (!sessions.has(key)) sessions.set(key, { connectionId, id: sessionId, title });
    if (!servers.has(connectionId)) servers.set(connectionId, server || connectionId);
  }

  const ofServers = [...servers].map(([serverId, label]) => {
    const own = [...sessions].filter(([, { connectionId }]) => connectionId === serverId);
    const uses = new Map<string, number>();
    for (const [, { title }] of own) uses.set(title, (uses.get(title) ?? 0) + 1);
    const choices = own.map(([value, { id, title }]) => ({
      value,
      label: oneLine(title, 80) + (uses.get(title) === 1 ? '' : ` (${id.slice(-8)})`),
    }));
    return { label, choices };
  });
  const files = imports.flatMap(({ name, sessions: parts }, file) => [
    { value: importChoice(file), label: name },
    ...(parts.length > 1 ? parts : []).map(({ title }, session) => ({
      value: importChoice(file, session),
      label: `${name}: ${title === name ? 'no session' : oneLine(title, 80)}`,
    })),
  ]);
  return [...ofServers, { label: 'Imported', choices: files }].filter(({ choices }) => choices[0]);
}
