import type { JSX } from 'preact';
import type { Detail } from '@/lib/model/request';
import { CodeBlock } from '../../content/code-block';
import { VisibleText } from '../../content/visible-text';
import { lazy } from '../../ui/lazy';
import { Loading } from './loading';

const FileDiff = lazy(async () => (await import('../../content/file-diff')).FileDiff, <Loading />);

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
