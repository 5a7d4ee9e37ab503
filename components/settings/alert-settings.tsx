import type { JSX } from 'preact';
import { playTones } from '@/lib/browser/tones';
import type { AlertSettings, Sound } from '@/lib/model/settings';
import { count } from '@/lib/model/text';
import { changeSettings } from './change-settings';
import { AmountField, CheckField, Section } from './fields';
import { PauseAlerts } from './pause-alerts';

const SOUNDS: Sound[] = ['request', 'finish', 'failure'];

const minutes = (amount: number): string => (amount ? `After ${amount} min` : 'Never');

export function Alerts({ alerts }: { alerts: AlertSettings }): JSX.Element {
  const change = (part: Partial<AlertSettings>): Promise<boolean> =>
    changeSettings((settings) => Object.assign(settings.alerts, part));
  return (
    <Section title="Alerts">
      <div class="box stack roomy">
        <p class="muted">
          Each request alerts once. Muting or pausing alerts never changes the badge.
        </p>
        <CheckField
          label="Alert when a session finishes"
          value={alerts.onFinish}
          onChange={(onFinish) => change({ onFinish })}
        />
        <CheckField
          label="Alert when a session fails"
          value={alerts.onFailure}
          onChange={(onFailure) => change({ onFailure })}
        />
        <div class="row spread">
          <CheckField
            label="Play a sound with each alert"
            value={alerts.sound ?? false}
            onChange={(sound) => change({ sound })}
          />
          <div class="row">
            {SOUNDS.map((sound) => (
              <button
                key={sound}
                type="button"
                class="quiet small"
                onClick={() => playTones(sound)}
              >
                Hear a {sound}
              </button>
            ))}
          </div>
        </div>
        <CheckField
          label="Hide details"
          hint="Notifications then show no command or session name, and cannot answer."
          value={alerts.hideDetails}
          onChange={(hideDetails) => change({ hideDetails })}
        />
        <div class="pair">
          <AmountField
            label="Alert when a running session is silent"
            amounts={[0, 5, 10, 15, 30, 60]}
            name={minutes}
            value={alerts.silenceMinutes}
            onChange={(silenceMinutes) => change({ silenceMinutes })}
          />
          <AmountField
            label="Remind once about a waiting request"
            amounts={[0, 1, 2, 5, 10, 15, 30, 60]}
            name={minutes}
            value={alerts.reminderMinutes}
            onChange={(reminderMinutes) => change({ reminderMinutes })}
          />
        </div>
        <div class="row">
          <PauseAlerts />
          {alerts.mutedSessions.length > 0 && (
            <button type="button" onClick={() => change({ mutedSessions: [] })}>
              Unmute {count(alerts.mutedSessions.length, 'session')}
            </button>
          )}
        </div>
      </div>
    </Section>
  );
}
