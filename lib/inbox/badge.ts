import type { ConnectionView } from '@/lib/model/inbox';
import { count } from '@/lib/model/text';

export interface Badge {
  text: string;
  /** `waiting`: all is in sight. `absent`: a server is not running. `alarm`: one needs the user. */
  tone: 'waiting' | 'absent' | 'alarm';
  title: string;
}

export function badgeFor(
  waiting: number,
  connections: ConnectionView[],
  settingsProblem?: string,
): Badge {
  const blindSpots = connections.flatMap(({ name, status }) =>
    'problem' in status
      ? [
          `${status.state === 'reconnecting' ? 'Reconnecting to' : 'Cannot see'} ${name}. ${status.problem.message}`,
        ]
      : [],
  );
  if (settingsProblem) blindSpots.push(settingsProblem);
  const title = [
    'Session Companion',
    ...headline(waiting, connections, blindSpots),
    ...blindSpots,
  ].join('\n');
  const number = waiting > 99 ? '99+' : String(waiting || '');
  if (blindSpots.length === 0) return { text: number, tone: 'waiting', title };
  const alarming = settingsProblem || connections.some((connection) => connection.alarming);
  return { text: number || '!', tone: alarming ? 'alarm' : 'absent', title };
}

function headline(waiting: number, connections: ConnectionView[], blindSpots: string[]): string[] {
  if (waiting > 0) return [`${count(waiting, 'request')} waiting`];
  if (blindSpots.length > 0) return [];
  const states = new Set(connections.map(({ status }) => status.state));
  if (states.has('connecting')) return ['Connecting…'];
  if (states.has('online')) return ['Nothing waiting'];
  return [states.has('paused') ? 'Paused' : 'No server connected'];
}
