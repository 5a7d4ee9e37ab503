import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { loadWhole } from '@/lib/browser/page/inbox-client';
import type { ListedRequest } from '@/lib/browser/protocol';
import { textWarnings } from '@/lib/model/hidden-characters';
import { VisibleText } from '../content/visible-text';
import { Icon } from '../ui/icon';
import { WebLink } from '../ui/web-link';
import type { DraftProps } from './body/answer';
import { DetailList } from './body/detail-view';
import { Loading } from './body/loading';
import { RequestBody } from './body/request-body';
import { Consequence } from './choices';

/** Everything that a yes would do. Each element is one of the parts that must have been on screen. */
export function RequestContent(props: DraftProps & { waiting: ListedRequest }): JSX.Element {
  const { waiting, ...form } = props;
  const { key, request, source, dangers = [] } = waiting;
  const warnings = useMemo(() => [...request.warnings, ...textWarnings(request)], [request]);
  const accept = request.choices.find(({ role }) => role === 'accept');
  return (
    <>
      {dangers.length > 0 && (
        <p class="dangers">
          <Icon name="warning" />
          <b>{dangers.join(' · ')}</b>
        </p>
      )}
      <Warnings warnings={warnings} />
      {waiting.abridged ? (
        <Loading onVisible={() => loadWhole(key)} />
      ) : (
        <>
          <DetailList details={request.details} />
          <RequestBody request={request} {...form} />
        </>
      )}
      {request.unanswerable && (
        <p class="notice">
          {request.unanswerable}{' '}
          {source.url && <WebLink href={source.url}>Open {source.server}</WebLink>}
        </p>
      )}
      {accept?.consequence && <Consequence choice={accept} />}
    </>
  );
}

/** Several share one box, which leaves more of the window to what is asked. */
function Warnings({ warnings }: { warnings: string[] }): JSX.Element | null {
  const [first, second] = warnings;
  if (first === undefined) return null;
  if (second === undefined)
    return (
      <p class="notice caution">
        <b>Warning.</b> <VisibleText text={first} />
      </p>
    );
  return (
    <div class="notice caution">
      <b>Warnings</b>
      <ul class="warnings">
        {warnings.map((warning) => (
          <li key={warning}>
            <VisibleText text={warning} />
          </li>
        ))}
      </ul>
    </div>
  );
}
