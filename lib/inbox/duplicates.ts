import type { ConnectionRunner } from '@/lib/engine/connection-runner';

/**
 * Two connections can report one request: they reach one server by two paths or keys, or the server
 * has come back on another port. It counts once, on the first of them that is online.
 */
export function markDuplicates(runners: ConnectionRunner[]): void {
  const isOnline = ({ state }: ConnectionRunner): boolean =>
    state.status.current.state === 'online';
  const ranked = runners
    .filter(({ connection }) => !connection.paused)
    .sort((a, b) => Number(isOnline(b)) - Number(isOnline(a)));
  ranked.forEach((runner, rank) => {
    const earlier = ranked
      .slice(0, rank)
      .filter((other) => other.connection.kind === runner.connection.kind);
    for (const entry of runner.state.requests.all()) {
      const { request } = entry;
      const first = earlier.find((other) => {
        const { requests } = other.state;
        const twin = requests.get(request);
        const fingerprint = (twin ?? requests.closed.tombstone(request))?.fingerprint;
        const isSameServer =
          originOf(other) === originOf(runner) ||
          (isOnline(other) && 'problem' in runner.state.status.current);
        return isSameServer && fingerprint === entry.fingerprint;
      });
      entry.isDuplicate = first !== undefined;
      // An address that is gone for good would otherwise show it again once it is answered.
      if (first && originOf(first) !== originOf(runner)) runner.state.requests.remove(entry);
    }
  });
}

function originOf({ connection }: ConnectionRunner): string | undefined {
  return URL.parse(connection.url)?.origin.replace('//localhost', '//127.0.0.1');
}
