import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SendResult } from '@/lib/model/request';
import { VisibleText } from '../content/visible-text';
import { RESULT_TEXT } from './send-answer';

/** Why an answer or a reply is not known to have arrived. */
export function DeliveryNotice({ result }: { result?: SendResult }): JSX.Element | null {
  const notice = useRef<HTMLParagraphElement>(null);

  useLayoutEffect(() => {
    const { current } = notice;
    current?.closest('.card:focus-within .actions')?.scrollIntoView({ block: 'nearest' });
  }, [result?.message]);

  if (!result || result.status === 'done') return null;
  return (
    <p
      ref={notice}
      class={`notice ${result.status === 'failed' ? 'danger' : 'caution'}`}
      role="alert"
    >
      <b>{RESULT_TEXT[result.status]}.</b> <VisibleText text={result.message} />
    </p>
  );
}
