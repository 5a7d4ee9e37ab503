import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Item } from '@/lib/inspector/thread';
import { argumentsOf, transcriptOf, withoutColours } from '@/lib/inspector/transcript';
import type { FileChange } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import { lazy } from '../ui/lazy';
import { VisibleText } from '../ui/visible-text';
import { clockTime } from './format';
import { titleOf } from './item-title';
import { Latest } from './latest';
import { LongText } from './long-text';
import type { Workbench } from './workbench';

const FileDiff = lazy<{ change: FileChange }>(
  async () => (await import('../requests/file-diff')).FileDiff,
);

export function TranscriptView({ bench }: { bench: Workbench }): JSX.Element {
  const { story, table } = bench.inspection;
  const entries = transcriptOf(story.items);
  if (story.isFarBehind || bench.loading.value) return <p class="empty">Reading the events…</p>;
  return (
    <Latest
      entries={entries}
      empty="No messages or tool calls."
      draw={(item, position) => (
        <Entry key={position} bench={bench} item={item} withSession={table.firsts.size > 1} />
      )}
    />
  );
}

interface Props {
  bench: Workbench;
  item: Item;
  withSession: boolean;
}

function Entry({ bench, item, withSession }: Props): JSX.Element {
  // Subscribes, since an item changes in place.
  const { story } = bench.inspection;
  const { kind, label, output, exitCode, failed, startedAt, source } = item;
  const waits = Boolean(bench.waitingFor(item));
  const isOpen = item.end === undefined && (kind === 'tool' || kind === 'request');
  const outcome = kind === 'turn' || kind === 'request' ? output : failed && 'Failed';
  const isMusing = kind === 'reasoning' || label === 'reasoning';
  return useMemo(
    () => (
      <div class={`entry ${isMusing ? 'reasoning' : kind}`}>
        <div class="row">
          <button
            type="button"
            class="link"
            title="Go to its event"
            onClick={() => bench.reveal(item.first)}
          >
            <VisibleText text={titleOf(item)} />
          </button>
          {outcome && (
            <span class={`tag ${failed ? 'danger' : 'neutral'}`}>{oneLine(outcome, 300)}</span>
          )}
          {exitCode !== undefined && (
            <span class={`tag ${exitCode === 0 ? 'good' : 'danger'}`}>Exit code {exitCode}</span>
          )}
          {isOpen && (
            <span class="tag caution">
              {waits ? 'Waiting' : kind === 'tool' ? 'No result' : 'No resolution'}
            </span>
          )}
          <span class="hint">
            {withSession && `${oneLine(source.title, 60)} `}
            {startedAt !== undefined && clockTime(startedAt)}
          </span>
        </div>
        <Body item={item} />
      </div>
    ),
    [story, item, item.last, item.end, waits, withSession],
  );
}

function Body({ item: { kind, text, output, change } }: { item: Item }): JSX.Element | null {
  if (change) return <FileDiff change={change} />;
  if (kind !== 'tool') return text ? <LongText text={text} code={kind === 'request'} /> : null;
  return (
    <>
      {text && (
        <dl class="facts mono">
          {argumentsOf(text).map(([name, value]) => (
            <div key={name}>
              <dt>{oneLine(name, 40)}</dt>
              <dd>
                <LongText text={value} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {output && <LongText text={withoutColours(output)} code />}
    </>
  );
}
