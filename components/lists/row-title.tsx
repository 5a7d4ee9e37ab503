import type { ComponentChildren, JSX } from 'preact';
import { AgentMark } from '../ui/agent-mark';
import './lists.css';

interface Props {
  agent?: string;
  open: boolean;
  onToggle(): void;
  /** A `bdi` with the name, and any tags. */
  children: ComponentChildren;
}

/** The first line of a row, which unfolds it. */
export function RowTitle({ agent, open, onToggle, children }: Props): JSX.Element {
  return (
    <button type="button" class="row-title" aria-expanded={open} onClick={onToggle}>
      {agent && <AgentMark agent={agent} />}
      {children}
    </button>
  );
}
