// Claude Code saves much that nobody said as a message of the user's, and marks it with tags.
import { decodeXML } from 'entities/decode';

export type UserText =
  | { type: 'prompt'; text: string }
  | { type: 'interrupt' }
  /** A slash command. */
  | { type: 'command'; text: string }
  | { type: 'command-output'; output: string }
  /** A command that the person ran with `!`. */
  | { type: 'shell'; command: string }
  | { type: 'shell-output'; output: string }
  /** A sub-agent's report, or a teammate's message. */
  | { type: 'agent-message'; text: string }
  | { type: 'task-end'; callId?: string; status?: string; summary: string; result?: string };

function tag(text: string, name: string): string | undefined {
  const [start, end] = [text.indexOf(`<${name}>`), text.lastIndexOf(`</${name}>`)];
  return start >= 0 && end > start ? text.slice(start + name.length + 2, end) : undefined;
}

function outputIn(text: string, prefix: string): string {
  return [tag(text, `${prefix}-stdout`), tag(text, `${prefix}-stderr`)].filter(Boolean).join('\n');
}

export function readUserText(text: string): UserText {
  if (/^\[Request interrupted by user[\w ]*\]$/.test(text)) return { type: 'interrupt' };
  if (/^(Another Claude session sent a message:\n)?<(agent|teammate)-message /.test(text))
    return { type: 'agent-message', text };
  switch (/^<([\w-]+)>/.exec(text)?.[1]) {
    case 'command-name':
    case 'command-message': {
      const words = [tag(text, 'command-name'), tag(text, 'command-args')];
      return { type: 'command', text: words.filter(Boolean).join(' ') };
    }
    case 'local-command-stdout':
    case 'local-command-stderr':
      return { type: 'command-output', output: outputIn(text, 'local-command') };
    case 'bash-input':
      return { type: 'shell', command: tag(text, 'bash-input') ?? '' };
    case 'bash-stdout':
    case 'bash-stderr':
      return { type: 'shell-output', output: decodeXML(outputIn(text, 'bash')) };
    case 'task-notification':
      return {
        type: 'task-end',
        callId: tag(text, 'tool-use-id'),
        status: tag(text, 'status'),
        summary: decodeXML(tag(text, 'summary') ?? 'A background task ended'),
        result: decodeXML(tag(text, 'result') ?? '') || undefined,
      };
    default:
      return { type: 'prompt', text };
  }
}
