export interface ToolCall {
  name: string;
  input: object;
  namespace?: string;
}

/** One reply of a model: tool calls, or an HTTP status to fail with. It may depend on the request. */
export type Reply = ToolCall[] | number | ((request: string) => ToolCall[] | Promise<ToolCall[]>);

export const LAST_WORDS = 'That is done.';

/** What a scripted model replies, by the prompt that starts a turn. After a script it says `LAST_WORDS`. */
export class Scripts {
  /** The body of the latest request that followed a script. */
  lastRequest = '';
  endedTurns = 0;
  private readonly seen = new Set<string>();
  private readonly replies = new Map<string, Reply[]>();

  hasSeen(prompt: string): boolean {
    return this.seen.has(prompt);
  }

  add(prompt: string, replies: Reply[]): void {
    this.replies.set(prompt, replies);
  }

  /** `messages` holds, in order, the texts of each message of the user, and `null` for each reply with calls. */
  async next(
    messages: (string[] | null)[],
    request: string,
  ): Promise<ToolCall[] | number | undefined> {
    const promptIn = (texts: string[] | null): string | undefined =>
      texts?.map((text) => text.trim()).findLast((text) => this.replies.has(text));
    const start = messages.findLastIndex(promptIn);
    const prompt = promptIn(messages[start] ?? null);
    if (prompt === undefined) return undefined;
    this.seen.add(prompt);
    this.lastRequest = request;
    const replies = this.replies.get(prompt);
    const reply = replies?.[messages.slice(start).filter((texts) => texts === null).length];
    if (reply === undefined) this.endedTurns++;
    return typeof reply === 'function' ? reply(request) : reply;
  }
}

export function eventStream(events: ({ type: string } & Record<string, unknown>)[]): Response {
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(body.join(''), { headers: { 'content-type': 'text/event-stream' } });
}
