import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { FileChange } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import { Gap } from '../requests/gap';
import { type Line, linesOf, runsOf } from './diff-lines';
import { VisibleText } from './visible-text';
import './code.css';

const FIRST_ROWS = 16;
const MORE_ROWS = 500;
const LINE_CHARACTERS = 500;
const MORE_CHARACTERS = 50_000;
const SIGNS = { added: '+', removed: '−', same: '', note: '' };

export function FileDiff({ change }: { change: FileChange }): JSX.Element {
  const [before, after] =
    change.type === 'patch' ? [undefined, change.patch] : [change.before, change.after];
  // The texts are the dependencies: each update brings a new object with the same ones.
  const { lines, runs, added, removed, mixesEndings } = useMemo(() => {
    const lines = linesOf(change);
    const tally = (kind: Line['kind']): number => lines.filter((line) => line.kind === kind).length;
    const endings = new Set(lines.flatMap((line) => (SIGNS[line.kind] ? endingOf(line) : [])));
    const mixesEndings = endings.size > 1 && before !== null;
    return {
      mixesEndings,
      lines,
      runs: runsOf(lines),
      added: tally('added'),
      removed: tally('removed'),
    };
  }, [before, after]);
  const [budget, setBudget] = useState(FIRST_ROWS);
  /** How many lines of a folded run are shown, by the run's start. */
  const [unfolded, setUnfolded] = useState<Record<number, number>>({});

  const rows: JSX.Element[] = [];
  const show = (from: number, to: number): void => {
    lines.slice(from, to).forEach((line, index) => {
      rows.push(
        <DiffLine
          key={from + index}
          line={line}
          showsEnding={mixesEndings && !!SIGNS[line.kind]}
        />,
      );
    });
  };
  let left = budget;
  for (const { from, to, folded } of runs) {
    const shown = Math.min(to - from, folded ? (unfolded[from] ?? 0) : left);
    show(from, from + shown);
    if (!folded) left -= shown;
    if (from + shown === to) continue;
    if (folded) {
      rows.push(
        <Gap
          key={`fold-${from}`}
          harmless
          onOpen={() => setUnfolded({ ...unfolded, [from]: shown + MORE_ROWS })}
        >
          {count(to - from - shown, 'unchanged line')}
        </Gap>,
      );
      continue;
    }
    const unseen = lines.slice(from + shown).filter(({ kind }) => kind !== 'same').length;
    rows.push(
      <Gap key="rest" harmless={unseen === 0} onOpen={() => setBudget(budget + MORE_ROWS)}>
        {unseen > 0 && `${count(unseen, 'more changed line')} hidden. `}Show more
      </Gap>,
    );
    break;
  }

  return (
    <div class="diff">
      <div class="diff-head">
        <code>
          <VisibleText code text={change.path} />
        </code>
        {before === null && <span class="tag">New file</span>}
        <span class="added">+{added.toLocaleString('en')}</span>
        <span class="removed">−{removed.toLocaleString('en')}</span>
      </div>
      {rows}
    </div>
  );
}

/** Two lines can differ in nothing else. The usual ending needs no name. */
function endingOf({ text }: Line): string {
  return text.endsWith('\r\n') ? 'CRLF' : text.endsWith('\n') ? '' : 'no line end';
}

function DiffLine({ line, showsEnding }: { line: Line; showsEnding: boolean }): JSX.Element {
  const [limit, setLimit] = useState(LINE_CHARACTERS);
  const text = line.text.replace(/\r?\n$/, '');
  return (
    <div class={`diff-line ${line.kind}`}>
      <span class="number">{line.before}</span>
      <span class="number">{line.after}</span>
      <span>{SIGNS[line.kind]}</span>
      <span>
        <VisibleText code text={text.slice(0, limit)} />
        {showsEnding && endingOf(line) && <span class="tag neutral">{endingOf(line)}</span>}
        {text.length > limit && (
          <Gap onOpen={() => setLimit(limit + MORE_CHARACTERS)}>
            {count(text.length - limit, 'more character')} hidden. Show more
          </Gap>
        )}
      </span>
    </div>
  );
}
