import { HEARTBEAT_MS, type RelayEvent } from '@/lib/protocol/relay';
import type { Hub } from '../core/hub';

const HEARTBEAT: RelayEvent = { type: 'relay/heartbeat', family: 'state', summary: 'Heartbeat' };

/** Sends every event, and heartbeats, until the function that it returns is called. */
export function streamEvents(hub: Hub, send: (message: string) => void): () => void {
  const sendEvent = (event: RelayEvent): void => send(JSON.stringify(event));
  const unsubscribe = hub.subscribe(sendEvent);
  const heartbeat = setInterval(sendEvent, HEARTBEAT_MS, HEARTBEAT);
  return () => {
    unsubscribe();
    clearInterval(heartbeat);
  };
}
