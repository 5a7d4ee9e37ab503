import type { ComponentChildren, JSX } from 'preact';
import type { RequestSource } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { AgentMark } from '../ui/agent-mark';
import { Elapsed } from '../ui/elapsed';

/** Sessions are often named after a whole prompt, which would push the request out of view. */
const NAME_LENGTH = 60;

export function sessionName({ ancestry }: RequestSource): string {
  return ancestry.join(' › ');
}

export function placeName({ server, project, branch }: RequestSource): string {
  return [server, project, branch]
    .flatMap((name) => (name ? oneLine(name, NAME_LENGTH) : []))
    .join(' · ');
}

interface Props {
  source: RequestSource;
  since: number;
  /** What is wanted, or what happened. */
  title: ComponentChildren;
  /** Controls, at the end of the first line. */
  children?: ComponentChildren;
}

/** Who asks for what, from where, and since when. */
export function CardHeading({ source, since, title, children }: Props): JSX.Element {
  const { ancestry } = source;
  return (
    <div class="card-heading">
      <AgentMark agent={source.agent ?? source.server} />
      <h2>
        {ancestry.map((name, depth) => (
          <span key={depth} class={depth < ancestry.length - 1 ? 'ancestor' : undefined}>
            <bdi title={name}>
              <VisibleText text={oneLine(name, NAME_LENGTH)} />
            </bdi>
            {depth < ancestry.length - 1 && ' › '}
          </span>
        ))}
      </h2>
      <span class="age hint" title="Time waited">
        <Elapsed since={since} />
      </span>
      <div class="card-tools">{children}</div>
      <p class="hint">
        <b>{title}</b> <VisibleText text={placeName(source)} />
      </p>
    </div>
  );
}
