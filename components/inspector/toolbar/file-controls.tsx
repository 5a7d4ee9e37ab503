import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Exported } from '@/lib/inspector/files/export';
import { download } from '../../ui/download';
import { FileButton } from '../../ui/file-button';
import type { InspectorStore } from '../state/inspector-store';
import { RedactionPreview } from './redaction-preview';

function save({ file, kept }: Exported): void {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  download(`events-${stamp}${kept ? '-redacted' : ''}.jsonl`, [file], 'application/jsonl');
}

export function FileControls({ store }: { store: InspectorStore }): JSX.Element {
  const [redacted, setRedacted] = useState(false);
  const [busy, setBusy] = useState<string>();
  const [preview, setPreview] = useState<Exported>();
  const hasEvents = useComputed(() => store.inspection.table.length > 0).value;
  const canExport = hasEvents && !busy;

  async function run(doing: string, failure: string, work: () => Promise<void>): Promise<void> {
    store.fileError.value = undefined;
    setBusy(doing);
    await work().catch((error: Error) => {
      store.fileError.value = `${failure} ${error.message}`;
    });
    setBusy(undefined);
  }

  const load = (file: File): Promise<void> =>
    run('Importing…', `${file.name} was not imported.`, () => store.importFile(file));
  const write = (): Promise<void> =>
    run('Exporting…', 'The export was not saved.', async () =>
      (redacted ? setPreview : save)(await store.exportFile(redacted)),
    );

  return (
    <div class="files">
      <span class="muted" role="status">
        {busy}
      </span>
      <FileButton quiet label="Import" onFile={load} />
      <button
        type="button"
        class="quiet"
        // Not `disabled`, which would take the focus away during each export.
        aria-disabled={!canExport}
        onClick={canExport ? write : undefined}
      >
        Export
      </button>
      <label title="Export only types, ids, times and outcomes, after a preview">
        <input type="checkbox" checked={redacted} onChange={() => setRedacted(!redacted)} />
        Redact text
      </label>
      {preview && (
        <RedactionPreview
          exported={preview}
          onSave={() => save(preview)}
          onClose={() => setPreview(undefined)}
        />
      )}
    </div>
  );
}
