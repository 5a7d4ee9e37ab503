import { MAX_CHARACTERS, REPLY_TIMEOUT_MS } from './http';
import { reconnect, type StreamListener } from './reconnect';
import { networkError, ServerError } from './server-error';
import { idleTimer } from './timing';

export interface WebSocketSubscription {
  url: string;
  /** Asked before each attempt. If it rejects, that attempt has failed. */
  protocols(): Promise<string[]>;
  /** Silence, heartbeats included, after which the socket is taken for dead. */
  idleTimeoutMs: number;
}

/** Resolves to why the socket ended. */
function read(
  socket: WebSocket,
  { url, idleTimeoutMs }: WebSocketSubscription,
  listener: StreamListener,
  onOpen: () => void,
): Promise<ServerError> {
  const timer = idleTimer(REPLY_TIMEOUT_MS, listener.signal);
  return new Promise<ServerError>((resolve) => {
    const end = (): void => resolve(networkError(timer.signal.reason, url));
    if (timer.signal.aborted) end();
    timer.signal.addEventListener('abort', end);
    socket.onclose = () => resolve(new ServerError('unreachable', 'The server closed the stream.'));
    socket.onopen = () => {
      timer.restart(idleTimeoutMs);
      onOpen();
    };
    socket.onmessage = ({ data }) => {
      timer.restart(idleTimeoutMs);
      if (typeof data !== 'string') return;
      listener.onFrame(data.length > MAX_CHARACTERS ? { data: '', tooLong: true } : { data });
    };
  }).finally(() => {
    timer.release();
    // A socket that is closing delivers no more messages.
    socket.close();
  });
}

/** Passes on each text message as a frame, and keeps reconnecting until the signal aborts. */
export function subscribeWebSocket(
  subscription: WebSocketSubscription,
  listener: StreamListener,
): Promise<void> {
  return reconnect(listener, async (onOpen) => {
    try {
      const socket = new WebSocket(subscription.url, await subscription.protocols());
      return await read(socket, subscription, listener, onOpen);
    } catch (error) {
      return networkError(error, subscription.url);
    }
  });
}
