import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LogSettings } from '@/lib/model/settings';
import { count } from '@/lib/model/text';
import { clearLog, loggedSessions, watchLog } from '@/lib/storage/event-log/reader';
import { Confirm } from '../ui/confirm';
import { changeSettings } from './change-settings';
import { AmountField, CheckField, Section } from './fields';

export function EventLog({ log }: { log: LogSettings }): JSX.Element {
  const [held, setHeld] = useState({ events: 0, bytes: 0 });
  const [clearing, setClearing] = useState(false);
  const change = (part: Partial<LogSettings>): Promise<boolean> =>
    changeSettings((settings) => Object.assign(settings.log, part));

  useEffect(
    () =>
      watchLog(async () => {
        const sessions = await loggedSessions();
        const sum = (key: 'events' | 'bytes'): number =>
          sessions.reduce((total, session) => total + session[key], 0);
        setHeld({ events: sum('events'), bytes: sum('bytes') });
      }),
    [],
  );

  return (
    <Section title="Event log">
      <div class="box stack roomy">
        <CheckField
          label="Keep a log of raw events"
          hint="The Events panel reads it. It stays in this browser, and holds whatever your agents read and wrote."
          value={log.enabled}
          onChange={(enabled) => change({ enabled })}
        />
        {!log.enabled && held.events > 0 && (
          <p class="notice caution">
            The log is off, but it still holds what was logged before. Clear it to erase that.
          </p>
        )}
        <div class="pair">
          <AmountField
            label="Keep events for"
            amounts={[1, 3, 7, 14, 30, 90]}
            name={(days) => count(days, 'day')}
            value={log.maxDays}
            onChange={(maxDays) => change({ maxDays })}
          />
          <AmountField
            label="Keep at most"
            amounts={[16, 64, 256, 512, 1024]}
            name={(size) => `${size} MB`}
            value={log.maxMegabytes}
            onChange={(maxMegabytes) => change({ maxMegabytes })}
          />
        </div>
        <div class="row">
          <button type="button" onClick={() => setClearing(true)}>
            Clear the log
          </button>
          <a href="/panel.html" target="_blank" rel="noreferrer">
            Open it
          </a>
          <span class="muted">
            {count(held.events, 'event')}, {(held.bytes / 2 ** 20).toFixed(1)} MB
          </span>
        </div>
      </div>
      {clearing && (
        <Confirm
          title="Clear the event log?"
          action="Clear"
          onConfirm={clearLog}
          onClose={() => setClearing(false)}
        >
          This erases {count(held.events, 'event')} from this browser. Waiting requests stay.
        </Confirm>
      )}
    </Section>
  );
}
