import type { JSX } from 'preact';
import { liveSettings } from '@/lib/browser/page/live-settings';
import { now } from '../ui/clock';
import { changeSettings } from './change-settings';

const PAUSE_MS = 3_600_000;

export function PauseAlerts({ compact }: { compact?: boolean }): JSX.Element {
  const until = liveSettings.value?.settings.alerts.pausedUntil ?? 0;
  const paused = until > now.value;
  const time = new Date(until).toLocaleTimeString([], { timeStyle: 'short' });
  const toggle = (): Promise<boolean> =>
    changeSettings(({ alerts }) => {
      alerts.pausedUntil = paused ? 0 : Date.now() + PAUSE_MS;
    });
  return (
    <button type="button" class={compact ? 'quiet small' : undefined} onClick={toggle}>
      {paused ? `Resume alerts (paused until ${time})` : 'Pause alerts for 1 h'}
    </button>
  );
}
