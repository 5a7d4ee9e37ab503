import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { RESOLUTION_TEXT } from '@/lib/model/resolution';
import type { HistoryRow } from '@/lib/storage/history';
import { VisibleText } from '../content/visible-text';
import { Fact } from '../lists/fact';
import { RowTitle } from '../lists/row-title';
import { choiceOf, outcomeOf, settlementOf, transcriptUrl } from './history-rows';
import { RequestRecord } from './request-record';

const TONES = new Map<string, string>([
  [RESOLUTION_TEXT.allowed, 'good'],
  [RESOLUTION_TEXT.approved, 'good'],
  [RESOLUTION_TEXT.answered, 'good'],
  [RESOLUTION_TEXT.denied, 'danger'],
  [RESOLUTION_TEXT.declined, 'danger'],
]);

export function HistoryEntry({ row }: { row: HistoryRow }): JSX.Element {
  const [open, setOpen] = useState(false);
  const outcome = outcomeOf(row);
  return (
    <li class="decision">
      <RowTitle agent={row.agent} open={open} onToggle={() => setOpen(!open)}>
        <bdi>
          <VisibleText text={row.session} />
        </bdi>
        {row.unconfirmed && <span class="tag caution">Unconfirmed</span>}
        <span class={`tag ${TONES.get(outcome) ?? 'neutral'}`}>{outcome}</span>
      </RowTitle>
      {open && row.details ? (
        <h2>
          <VisibleText text={row.details.title} />
        </h2>
      ) : (
        <p class={open ? undefined : 'one-line'} dir="auto">
          <VisibleText text={row.asked} />
        </p>
      )}
      <p class="hint one-line">
        {settlementOf(row)} ·{' '}
        <bdi>
          <VisibleText text={[row.server, row.project].filter(Boolean).join(' · ')} />
        </bdi>
      </p>
      {open && <EntryDetails row={row} />}
    </li>
  );
}

function EntryDetails({ row }: { row: HistoryRow }): JSX.Element {
  return (
    <div class="row-details stack">
      {row.unconfirmed && (
        <p class="notice caution">
          You sent an answer from here, but the server never said whether that is what settled the
          request.
        </p>
      )}
      {row.details ? (
        <RequestRecord details={row.details} />
      ) : (
        <p class="hint">Only this summary of the request is kept.</p>
      )}
      <dl class="facts">
        <Fact label="Choice" value={choiceOf(row)} />
        <Fact label="Effect" value={row.details?.choice?.consequence} />
        <Fact label="Agent" value={row.agent} />
        <Fact label="Project" value={row.project} />
        <Fact label="Branch" value={row.branch} />
      </dl>
      <p class="links">
        <a href={transcriptUrl(row)} target="_blank" rel="noreferrer">
          Open the transcript
        </a>
      </p>
    </div>
  );
}
