import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { count, wholeNumber } from '@/lib/model/text';
import {
  clearHistory,
  type DecisionHistory,
  HISTORY_LIMIT,
  onHistoryChange,
  readHistory,
} from '@/lib/storage/history';
import { matcher, searchable } from '../lists/search';
import { Confirm } from '../ui/confirm';
import { downloadJson } from '../ui/download';
import { PagedList } from '../ui/paged-list';
import { HistoryEntry } from './history-entry';
import { searchTexts } from './history-rows';
import './history.css';

export function HistoryView(): JSX.Element | null {
  const [history, setHistory] = useState<DecisionHistory>();
  const [query, setQuery] = useState('');
  const [clearing, setClearing] = useState(false);

  useEffect(() => {
    const read = (): void => void readHistory().then(setHistory);
    read();
    return onHistoryChange(read);
  }, []);

  const isSearching = query !== '';
  const texts = useMemo(
    () => (isSearching ? history?.decisions.map((row) => searchable(searchTexts(row))) : []),
    [history, isSearching],
  );

  if (!history) return null;
  const { decisions } = history;
  const matches = matcher(query);
  const found = decisions.filter((_, index) => matches(texts?.[index] ?? ''));

  return (
    <>
      <div class="list-tools row">
        <input
          type="search"
          aria-label="Search history"
          placeholder={`Search ${count(decisions.length, 'decision')}`}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <button
          type="button"
          onClick={() => downloadJson('session-companion-history.json', history)}
        >
          Export
        </button>
        <button type="button" onClick={() => setClearing(true)}>
          Clear
        </button>
      </div>
      <PagedList
        label="Decisions"
        items={found}
        empty={
          decisions.length > 0
            ? 'No decision matches.'
            : `No decisions yet. The last ${wholeNumber(HISTORY_LIMIT)} are kept here.`
        }
        renderItem={(row) => <HistoryEntry key={`${row.key} ${row.settledAt}`} row={row} />}
      />
      {clearing && (
        <Confirm
          title="Clear the history?"
          action="Clear history"
          onConfirm={clearHistory}
          onClose={() => setClearing(false)}
        >
          This erases {count(decisions.length, 'decision')} from this browser.
        </Confirm>
      )}
    </>
  );
}
