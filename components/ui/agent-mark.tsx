import type { JSX } from 'preact';

/** "Claude Code" gives CC, "OpenCode" OC, "TALOS" TA, "Codex" Cd and "Copilot CLI" Cp. */
function initialsOf(agent: string): string {
  const name = agent.replace(/ \p{Lu}+$/u, '');
  const capitals = name.match(/\p{Lu}/gu) ?? [];
  if (capitals.length > 1) return capitals.slice(0, 2).join('');
  const [first = '', ...rest] = name;
  return first + (rest.find((letter) => /[^\P{Ll}aeiou]/u.test(letter)) ?? '');
}

/** One of twelve hues. The factor keeps the agents that we know well apart. */
function hueOf(agent: string): number {
  return (
    30 * ([...agent].reduce((hash, letter) => (hash * 556 + letter.charCodeAt(0)) % 997, 0) % 12)
  );
}

/** Tells one agent program from the others, by its initials on a colour that comes from its name. */
export function AgentMark({ agent }: { agent: string }): JSX.Element {
  return (
    <span
      class="agent-mark"
      role="img"
      aria-label={agent}
      title={agent}
      data-initials={initialsOf(agent)}
      style={{ '--hue': hueOf(agent) }}
    />
  );
}
