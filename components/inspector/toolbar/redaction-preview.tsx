import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Exported } from '@/lib/inspector/files/export';
import { count } from '@/lib/model/text';
import { Dialog } from '../../ui/dialog';
import { size } from '../format';
import { LongText } from '../long-text';

const PREVIEW_BYTES = 2 ** 16;

interface Props {
  exported: Exported;
  onSave(): void;
  onClose(): void;
}

export function RedactionPreview({ exported, onSave, onClose }: Props): JSX.Element {
  const { file, events, kept = new Map<string, Set<string>>() } = exported;
  const [head, setHead] = useState('');
  useEffect(() => void file.slice(0, PREVIEW_BYTES).text().then(setHead), [file]);
  return (
    <Dialog title="Redacted export" closeLabel="Cancel" onClose={onClose}>
      <div class="row spread">
        <p>
          {count(events, 'event')}, {size(file.size)}. Only the fields below remain.
        </p>
        <button
          type="button"
          class="primary"
          onClick={({ currentTarget }) => {
            onSave();
            // Only a dialog that is closed, not removed, gives the focus back.
            currentTarget.closest('dialog')?.close();
          }}
        >
          Save
        </button>
      </div>
      <dl class="facts mono kept-fields">
        {[...kept.keys()].sort().map((field) => (
          <div key={field}>
            <dt>{field}</dt>
            <dd>{[...(kept.get(field) ?? [])].join(', ')}</dd>
          </div>
        ))}
      </dl>
      <h3>{file.size > PREVIEW_BYTES ? 'The start of the file' : 'The file'}</h3>
      <LongText text={head} code />
    </Dialog>
  );
}
