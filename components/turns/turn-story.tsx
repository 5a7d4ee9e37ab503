import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EndedTurn } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import { Markdown } from '../content/markdown';
import { VisibleText } from '../content/visible-text';
import { Icon } from '../ui/icon';
import type { TurnSummary } from './outcome';

/** Enough of a message to give a card that is far from view about its real height. */
const PLACEHOLDER_CHARACTERS = 800;
const MAX_RUNNING = 5;

interface Props {
  turn: EndedTurn;
  summary: TurnSummary;
  /** Formatting a message is slow, so it waits until its card is near. */
  isNear: boolean;
  /** The prompt and the message show whole. */
  isWhole: boolean;
  onShowWhole(): void;
}

/** What was asked, what the agent said last, why it failed, and what still runs. */
export function TurnStory({ turn, summary, isNear, isWhole, onShowWhole }: Props): JSX.Element {
  const { message, error, stillRunning, source } = turn;
  const frame = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  const isCut = overflows && !isWhole;

  useLayoutEffect(() => {
    const { current } = frame;
    if (!isNear || isWhole || !current?.firstElementChild) return;
    const observer = new ResizeObserver(() =>
      setOverflows(current.scrollHeight > current.clientHeight),
    );
    observer.observe(current.firstElementChild);
    return () => observer.disconnect();
  }, [isNear, isWhole, !message]);

  return (
    <>
      {source.prompt && <Prompt text={source.prompt} isWhole={isWhole} />}
      {error && (
        <p class="notice danger prose" dir="auto">
          <VisibleText text={error} />
        </p>
      )}
      {message && (
        <div ref={frame} class={isWhole ? 'turn-message' : 'turn-message clamped'}>
          {/* A link that takes the focus must not lie in the part that is cut off. */}
          <div onFocusIn={isCut ? onShowWhole : undefined}>
            {isNear ? (
              <Markdown source={message} />
            ) : (
              <p class="prose" dir="auto">
                <VisibleText text={message.slice(0, PLACEHOLDER_CHARACTERS)} />
              </p>
            )}
          </div>
          {isCut && (
            <div class="cut">
              {summary.icon === 'asks' && (
                <p class="closing-question" dir="auto">
                  <VisibleText text={summary.gist} />
                </p>
              )}
              <button type="button" class="quiet small" onClick={onShowWhole}>
                Show the whole message
              </button>
            </div>
          )}
        </div>
      )}
      {stillRunning.length > 0 && <StillRunning names={stillRunning} />}
    </>
  );
}

function Prompt({ text, isWhole }: { text: string; isWhole: boolean }): JSX.Element {
  return (
    <p class={isWhole ? 'turn-prompt prose' : 'turn-prompt one-line'} title={oneLine(text, 600)}>
      <b>You</b>{' '}
      <bdi>
        <VisibleText text={isWhole ? text : oneLine(text, 300)} />
      </bdi>
    </p>
  );
}

function StillRunning({ names }: { names: string[] }): JSX.Element {
  return (
    <div class="still-running notice caution">
      <Icon name="paused" />
      <b>Still running</b>
      <ul class="plain-list">
        {names.slice(0, MAX_RUNNING).map((name, index) => (
          <li key={index}>
            <code>
              <VisibleText code text={oneLine(name)} />
            </code>
          </li>
        ))}
        {names.length > MAX_RUNNING && <li>and {names.length - MAX_RUNNING} more</li>}
      </ul>
    </div>
  );
}
