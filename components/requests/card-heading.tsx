import type { ComponentChildren, JSX } from 'preact';
import type { WaitingRequest } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import { Elapsed } from '../ui/elapsed';
import { VisibleText } from '../ui/visible-text';

export function sessionName({ source }: WaitingRequest): string {
  return source.ancestry.join(' › ');
}

export function placeName({ source }: WaitingRequest): string {
  return [source.server, source.project, source.branch]
    .flatMap((name) => (name ? oneLine(name, 60) : []))
    .join(' · ');
}

/** Who asks, from where, and since when. */
export function CardHeading(props: {
  waiting: WaitingRequest;
  children?: ComponentChildren;
}): JSX.Element {
  const { source, since } = props.waiting;
  return (
    <div class="card-heading">
      <h2>
        {source.ancestry.map((title, depth) => (
          <span key={depth} class={depth < source.ancestry.length - 1 ? 'ancestor' : undefined}>
            {depth > 0 && ' › '}
            <bdi>
              <VisibleText text={title} />
            </bdi>
          </span>
        ))}
      </h2>
      <span class="waited hint" title="Time waited">
        <Elapsed since={since} />
      </span>
      {props.children}
      <p class="hint">
        <VisibleText text={placeName(props.waiting)} />
      </p>
    </div>
  );
}
