import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { releaseUnusedHosts } from '@/lib/browser/page/host-access';
import type { Settings } from '@/lib/model/settings';
import { count } from '@/lib/model/text';
import { updateSettings } from '@/lib/storage/settings';
import { exportable, mergeImported, readSettingsFile } from '@/lib/storage/settings-file';
import { downloadJson } from '../ui/download';
import { FileButton } from '../ui/file-button';
import { Section } from './fields';
import { type Result, ResultNotice } from './result-notice';

export function Backup({ settings }: { settings: Settings }): JSX.Element {
  const [result, setResult] = useState<Result>();

  async function importFrom(file: File): Promise<void> {
    try {
      const imported = await readSettingsFile(file);
      await updateSettings((current, secrets) => mergeImported(imported, current, secrets));
      await releaseUnusedHosts();
      const text = `Imported, with ${count(imported.connections.length, 'connection')}. Enter any missing key or password under Edit.`;
      setResult({ tone: 'good', text });
    } catch (error) {
      setResult({ tone: 'danger', text: `Nothing was imported. ${(error as Error).message}` });
    }
  }

  return (
    <Section title="Export and import">
      <div class="box stack roomy">
        <p class="muted">
          The file holds no keys or passwords. Importing keeps the connections that the file does
          not name.
        </p>
        <div class="row">
          <button
            type="button"
            onClick={() => downloadJson('session-companion-settings.json', exportable(settings))}
          >
            Export settings
          </button>
          <FileButton label="Import settings" onFile={importFrom} />
        </div>
        <ResultNotice result={result} />
      </div>
    </Section>
  );
}
