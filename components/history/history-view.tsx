import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Decision } from '@/lib/model/inbox';
import { count, roughDuration } from '@/lib/model/text';
import {
  clearHistory,
  type DecisionHistory,
  HISTORY_LIMIT,
  onHistoryChange,
  readHistory,
} from '@/lib/storage/history';
import { Confirm } from '../ui/confirm';
import { downloadJson } from '../ui/download';
import { PagedList } from '../ui/paged-list';
import { VisibleText } from '../ui/visible-text';
import './history.css';

const moment = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function HistoryView(): JSX.Element | null {
  const [history, setHistory] = useState<DecisionHistory>();
  const [query, setQuery] = useState('');
  const [clearing, setClearing] = useState(false);

  useEffect(() => {
    const read = (): void => void readHistory().then(setHistory);
    read();
    return onHistoryChange(read);
  }, []);

  if (!history) return null;
  const { decisions } = history;
  const words = query.toLowerCase().split(/\s+/);
  const found = decisions.filter(({ server, session, asked, decision, where }) => {
    const text = [server, session, asked, decision, where].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });

  return (
    <>
      <div class="history-tools row">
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
            : `No decisions yet. The last ${HISTORY_LIMIT.toLocaleString('en')} are kept here.`
        }
        renderItem={(item) => <Entry key={`${item.key} ${item.settledAt}`} item={item} />}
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

function Entry({ item }: { item: Decision }): JSX.Element {
  return (
    <li class="decision">
      <b dir="auto">
        <VisibleText text={item.session} />
      </b>
      <span class={item.where === 'here' ? 'tag' : 'tag neutral'}>{item.decision}</span>
      <p dir="auto">
        <VisibleText text={item.asked} />
      </p>
      <p class="hint">
        {moment.format(item.settledAt)} · <bdi>{item.server}</bdi> · settled {item.where} after{' '}
        {roughDuration(item.waitedMs)}
      </p>
    </li>
  );
}
