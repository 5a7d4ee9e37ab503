export interface ToolCall {
  name: string;
  input: object;
  namespace?: string;
  /** Why Claude Code's auto mode should refuse it. */
  flagged?: string;
}

/** Without calls, it ends the turn. */
export interface ModelMessage {
  thinking?: string;
  text?: string;
  calls?: ToolCall[];
}

/** A message, its tool calls alone, or an HTTP status to fail with. */
type FixedReply = ModelMessage | ToolCall[] | number;

/** One reply of a model. It may depend on the request. */
export type Reply = FixedReply | ((request: string) => FixedReply | Promise<FixedReply>);

export const LAST_WORDS = 'That is done.';
export const LAST_MESSAGE: ModelMessage = { text: LAST_WORDS };

/** What a scripted model replies, by the prompt that starts a turn. After a script it says `LAST_WORDS`. */
export class Scripts {
  /** The body of the latest request that followed a script. */
  lastRequest = '';
  lastHeaders?: Headers;
  endedTurns = 0;
  /** False for a gateway that drops the verdicts of Claude Code's auto mode. */
  judgesCalls = true;
  private readonly seen = new Set<string>();
  private readonly replies = new Map<string, Reply[]>();

  hasSeen(prompt: string): boolean {
    return this.seen.has(prompt);
  }

  add(prompt: string, replies: Reply[]): void {
    this.replies.set(prompt, replies);
  }

  /** `messages` holds, in order, the texts of each message of the user, and `null` for each reply with calls. */
  async next(messages: (string[] | null)[], request: string): Promise<ModelMessage | number> {
    const promptIn = (texts: string[] | null): string | undefined =>
      texts?.map((text) => text.trim()).findLast((text) => this.replies.has(text));
    const start = messages.findLastIndex(promptIn);
    const prompt = promptIn(messages[start] ?? null);
    if (prompt === undefined) return LAST_MESSAGE;
    this.seen.add(prompt);
    this.lastRequest = request;
    const replies = this.replies.get(prompt);
    const reply = replies?.[messages.slice(start).filter((texts) => texts === null).length];
    const fixed = (typeof reply === 'function' ? await reply(request) : reply) ?? LAST_MESSAGE;
    if (Array.isArray(fixed)) return { calls: fixed };
    if (typeof fixed !== 'number' && !fixed.calls) this.endedTurns++;
    return fixed;
  }
}

export function eventStream(events: ({ type: string } & Record<string, unknown>)[]): Response {
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(body.join(''), { headers: { 'content-type': 'text/event-stream' } });
}
