import type { Connection, Problem } from '@/lib/model/connection';
import { oneLine } from '@/lib/model/text';
import { problemOf, ServerError } from '@/lib/stream/server-error';

const MAX_PORTS = 16;
const DASH = /\s*(?:[\p{Pd}−~]+|\.{2,}|\bto\b|\bthrough\b)\s*/gu;
const SEPARATOR = /[\s,;、+&/[\]()"'“”]+|\band\b|\bports?\b:?/;
/** A port or a range. A host before it is allowed, since people paste addresses. */
const RANGE = /^(?:[\w.]*:)?(\d+)(?:-:?(\d+))?\.?$/;

function misconfigured(message: string): ServerError {
  return new ServerError('misconfigured', message);
}

function tooMany(): ServerError {
  return misconfigured(
    `Ports names more than ${MAX_PORTS} ports. Narrow it, or add a second connection.`,
  );
}

/** Reads a list of ports and ranges as people type it. */
export function parsePorts(typed: string): number[] {
  const text = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/https?:\/\//g, '')
    .replace(DASH, '-');
  const ports = text
    .split(SEPARATOR)
    .filter(Boolean)
    .flatMap((word) => {
      const [, from, to = from] = RANGE.exec(word) ?? [];
      const [low, high] = [Math.min(Number(from), Number(to)), Math.max(Number(from), Number(to))];
      if (!(low >= 1 && high <= 65_535)) {
        throw misconfigured(
          `“${oneLine(word, 40)}” in Ports is not a port from 1 to 65535. Write, for example, 4096-4099, 5000.`,
        );
      }
      if (high - low >= MAX_PORTS) throw tooMany();
      return Array.from({ length: high - low + 1 }, (_, step) => low + step);
    });
  const distinct = [...new Set(ports)];
  if (distinct.length > MAX_PORTS) throw tooMany();
  return distinct;
}

export function noTerminal(): ServerError {
  return new ServerError(
    'unreachable',
    'Neither OpenCode 1 nor Kilo answers on any of these ports. Start one with --port.',
  );
}

export function portLabel(url: string): string {
  const { port, protocol } = new URL(url);
  return `Port ${port || (protocol === 'https:' ? 443 : 80)}`;
}

/** Says which of several terminals is at fault. */
export function problemAt(url: string, error: unknown): Problem {
  const { cause, message } = problemOf(error);
  return { cause, message: `${portLabel(url)}: ${message}` };
}

/** The connection's address on each port that the user named. Empty if Ports is. */
export function terminalUrls({ url, options }: Connection): string[] {
  const urls = parsePorts(String(options.ports ?? '')).map((port) =>
    Object.assign(new URL(url), { port }).href.replace(/\/$/, ''),
  );
  return urls.length > 0 ? [...new Set([url, ...urls])] : [];
}
