import type { ConnectionView } from '@/lib/model/inbox';
import { count } from '@/lib/model/text';

export interface Badge {
  text: string;
  /** `waiting`: all is known. `absent`: a server is not running, or slow. `alarm`: one needs the user. */
  tone: 'waiting' | 'absent' | 'alarm';
  title: string;
  /** A turn has ended, and it is the person's. */
  dot: boolean;
  /** A connection is paused, so an empty badge does not mean that nothing waits. */
  isPaused: boolean;
}

export interface BadgeFacts {
  waiting: number;
  endedTurns: number;
  connections: ConnectionView[];
  settingsProblem?: string;
}

export function badgeFor(facts: BadgeFacts): Badge {
  const { waiting, endedTurns, connections, settingsProblem } = facts;
  const blindSpots = [
    ...connections.flatMap(blindSpotOf),
    ...(settingsProblem ? [settingsProblem] : []),
  ];
  const paused = connections.filter(({ status }) => status.state === 'paused');
  const news = [
    ...(waiting > 0 ? [`${count(waiting, 'request')} waiting`] : []),
    ...(endedTurns > 0 ? [`Your turn in ${count(endedTurns, 'session')}`] : []),
    ...blindSpots,
    ...paused.map(({ name }) => `Paused: ${name}`),
  ];
  const title = ['Session Companion', ...(news.length > 0 ? news : [quietLine(connections)])].join(
    '\n',
  );
  const number = waiting > 99 ? '99+' : String(waiting || '');
  const icon = { dot: endedTurns > 0, isPaused: paused.length > 0 };
  if (blindSpots.length === 0) return { text: number, tone: 'waiting', title, ...icon };
  const alarming = settingsProblem || connections.some((connection) => connection.alarming);
  return { text: number || '!', tone: alarming ? 'alarm' : 'absent', title, ...icon };
}

function blindSpotOf({ name, status }: ConnectionView): string[] {
  if (status.state === 'connecting' && status.isOverdue)
    return [`Cannot see ${name} yet. It is still being read.`];
  if (!('problem' in status)) return [];
  const verb = status.state === 'reconnecting' ? 'Reconnecting to' : 'Cannot see';
  return [`${verb} ${name}. ${status.problem.message}`];
}

function quietLine(connections: ConnectionView[]): string {
  if (connections.length === 0) return 'No server connected';
  const isConnecting = connections.some(({ status }) => status.state === 'connecting');
  return isConnecting ? 'Connecting…' : 'Nothing waiting';
}
