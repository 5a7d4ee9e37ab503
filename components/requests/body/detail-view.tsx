import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Detail } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import { CodeBlock } from '../../content/code-block';
import { VisibleText } from '../../content/visible-text';
import { lazy } from '../../ui/lazy';
import { Gap } from '../gap';
import { Loading } from './loading';

const FileDiff = lazy(async () => (await import('../../content/file-diff')).FileDiff, <Loading />);

const FILES_AT_ONCE = 20;
/** About what a diff shows at first. */
const ROWS_PER_FILE = 16;

/** A request's details. Hundreds of diffs would stall the page, so they come a few at a time. */
export function DetailList({ details }: { details: Detail[] }): JSX.Element {
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  const hidden = details.filter((detail) => 'path' in detail).slice(limit);
  return (
    <>
      {details.map((detail, index) => {
        if (!('path' in detail && hidden.includes(detail)))
          return <DetailView key={index} detail={detail} />;
        return (
          detail === hidden[0] && (
            <Gap
              key="more"
              rows={hidden.length * ROWS_PER_FILE}
              onOpen={() => setLimit(limit + FILES_AT_ONCE)}
            >
              {count(hidden.length, 'more file')} hidden. Show more
            </Gap>
          )
        );
      })}
    </>
  );
}

export function DetailView({ detail }: { detail: Detail }): JSX.Element {
  if ('path' in detail) return <FileDiff change={detail} />;
  const { type, label, text } = detail;
  if (type === 'code') return <CodeBlock {...detail} />;
  return (
    <p class="detail prose">
      <span class="muted">
        <VisibleText text={label} />
      </span>{' '}
      <bdi>
        <VisibleText text={text} />
      </bdi>
    </p>
  );
}
