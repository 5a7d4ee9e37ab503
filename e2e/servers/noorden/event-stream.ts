import type { SimulatedSession, StoredEvent } from './session';

const HEARTBEAT_MS = 15_000;

export interface OpenStream {
  sessionId: string;
  close(): void;
}

/** The events after `afterSeq`, then live ones. The stream is in `open` for as long as it lasts. */
export function eventStream(
  session: SimulatedSession,
  afterSeq: number,
  signal: AbortSignal,
  open: Set<OpenStream>,
): Response {
  const encoder = new TextEncoder();
  let forget = (): void => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const write = (text: string): void => controller.enqueue(encoder.encode(text));
      const send = (event: StoredEvent): void =>
        write(`id: ${event.seq}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      const heartbeat = setInterval(() => write(':\n\n'), HEARTBEAT_MS);
      const stream = {
        sessionId: session.id,
        close(): void {
          if (open.has(stream)) controller.close();
          forget();
        },
      };
      forget = () => {
        clearInterval(heartbeat);
        session.listeners.delete(send);
        open.delete(stream);
      };
      open.add(stream);
      session.listeners.add(send);
      write(':\n\n');
      for (const event of session.events.slice(afterSeq)) send(event);
      if (signal.aborted) stream.close();
      else signal.addEventListener('abort', stream.close);
    },
    cancel: () => forget(),
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
}
