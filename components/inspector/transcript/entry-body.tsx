import type { JSX } from 'preact';
import {
  argumentsOf,
  changesToShow,
  isCompaction,
  withoutColours,
} from '@/lib/inspector/analysis/transcript';
import { type Item, isPrompt } from '@/lib/inspector/events/item';
import { RESOLUTION_TEXT } from '@/lib/model/resolution';
import { oneLine } from '@/lib/model/text';
import { FileDiff } from '../../content/file-diff';
import { Markdown } from '../../content/markdown';
import { LongText } from '../long-text';

export function EntryBody({ item }: { item: Item }): JSX.Element {
  return (
    <>
      <Text item={item} />
      {changesToShow(item).map((change) => (
        <FileDiff key={change.path} change={change} />
      ))}
    </>
  );
}

function Text({ item }: { item: Item }): JSX.Element | null {
  const { kind, text, turn, resolution } = item;
  const output = resolution && item.output === RESOLUTION_TEXT[resolution] ? '' : item.output;
  if (kind === 'ending')
    return turn?.failed && turn.output ? <LongText text={turn.output} /> : null;
  if (isCompaction(item) && text) {
    return (
      <details>
        <summary>Summary</summary>
        <LongText text={text} />
      </details>
    );
  }
  if (kind === 'message' && !isPrompt(item)) return text ? <Markdown source={text} /> : null;
  return (
    <>
      {text && kind === 'tool' && <Arguments text={text} />}
      {text && kind !== 'tool' && <LongText text={text} code={kind === 'request'} />}
      {output && <LongText text={withoutColours(output)} code={kind === 'tool'} />}
    </>
  );
}

function Arguments({ text }: { text: string }): JSX.Element {
  return (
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
  );
}
