import type { JSX } from 'preact';
import type { Options } from '@/lib/model/connection';
import type { WaitingRequest } from '@/lib/model/inbox';
import { report } from '../ui/status-line';
import type { AnswerGuard } from './guard/use-answer-guard';

async function prefer(connectionId: string, options: Options): Promise<void> {
  const { updateConnection } = await import('@/lib/storage/settings');
  await updateConnection(connectionId, (connection) => Object.assign(connection.options, options));
  report('Saved. You can change this in Settings.');
}

/** The changes to its connection's options that a card offers. */
export function Preferences(props: { waiting: WaitingRequest; guard: AnswerGuard }): JSX.Element {
  const { waiting, guard } = props;
  return (
    <div class="row">
      <span class="hint">This tool is</span>
      {waiting.request.preferences?.map(({ label, options }) => (
        <button
          key={label}
          type="button"
          class="quiet small"
          {...guard.button({ id: `prefer ${label}`, label, role: 'other' }, () =>
            prefer(waiting.connectionId, options),
          )}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
