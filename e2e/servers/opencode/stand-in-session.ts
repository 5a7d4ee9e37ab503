export type Json = Record<string, unknown>;

/** OpenCode reports a stopped turn as idle first, and marks its calls a moment later. */
const CLEAN_UP_MS = 250;

const REJECTED = {
  permission: 'The user rejected permission to use this specific tool call.',
  question: 'The user dismissed this question',
};

export interface Message {
  info: Json & { id: string; time: Json };
  parts: Json[];
}

/** A permission or a question, and the tool call that waits on it. */
export interface Asked {
  id: string;
  type: 'permission' | 'question';
  session: StandInSession;
  /** As the event and the list give it. */
  body: Json;
  part: Json;
  /** Its turn was cut short. It stays listed and answerable all the same. */
  abandoned: boolean;
}

/** One session of the first API, and the means to play its agent. */
export class StandInSession {
  readonly messages: Message[] = [];
  /** Everything of this session that the server lists. */
  listed: Asked[] = [];
  busy = false;
  /** Why it waits to try the model again. */
  retryReason?: string;
  deleted = false;
  #updated = Date.now();
  #counter = 0;
  #cleanUp?: () => void;

  constructor(
    readonly id: string,
    readonly title: string,
    readonly directory: string,
    readonly parent: StandInSession | undefined,
    private readonly publish: (type: string, properties: Json) => void,
  ) {
    this.#emit('session.created', { info: this.info() });
  }

  get waits(): Asked[] {
    return this.listed.filter(({ abandoned }) => !abandoned);
  }

  info(): Json {
    const { id, title, directory, parent } = this;
    const time = { updated: this.#updated };
    return { id, title, directory, parentID: parent?.id, agent: 'build', time };
  }

  /** A message sent to a busy session waits behind the current step. */
  prompt(text: string): void {
    this.#cleanUp?.();
    this.#updated = Math.max(Date.now(), this.#updated + 1);
    this.#put(this.#add('user'), { type: 'text', text });
    this.#emit('session.updated', { info: this.info() });
    if (this.busy) return;
    this.#setBusy(true);
    this.#add('assistant');
  }

  bash(command: string): Asked {
    const always = [`${command.split(' ')[0]} *`];
    const asked = { permission: 'bash', patterns: [command], always, metadata: { command } };
    return this.#ask('permission', 'bash', { command }, asked);
  }

  write(filePath: string, content: string): Asked {
    const metadata = { filepath: filePath, diff: `@@ -0,0 +1 @@\n+${content}\n` };
    const asked = { permission: 'edit', patterns: [filePath], always: ['*'], metadata };
    return this.#ask('permission', 'write', { filePath, content }, asked);
  }

  glob(pattern: string): Asked {
    const asked = { permission: 'glob', patterns: [pattern], always: ['*'], metadata: { pattern } };
    return this.#ask('permission', 'glob', { pattern }, asked);
  }

  question(question: string): Asked {
    const asked = { questions: [{ question, header: 'Choice', options: [] }] };
    return this.#ask('question', 'question', asked, asked);
  }

  /** Rejecting a permission rejects every other that this session has listed. */
  reply(asked: Asked, reply: string): void {
    const cascades = asked.type === 'permission' && reply === 'reject';
    const others = this.listed.filter((other) => other !== asked && other.type === 'permission');
    const settled = cascades ? [asked, ...others] : [asked];
    this.listed = this.listed.filter((other) => !settled.includes(other));
    for (const { type, id: requestID } of settled) {
      if (type === 'permission') this.#emit('permission.replied', { requestID, reply });
      else this.#emit(`question.${reply === 'reject' ? 'rejected' : 'replied'}`, { requestID });
    }
    const live = settled.filter(({ abandoned }) => !abandoned);
    for (const { part, type } of live) {
      const rejected = { status: 'error', error: REJECTED[type] };
      this.#endCall(part, reply === 'reject' ? rejected : { status: 'completed' });
    }
    if (live.length > 0 && this.waits.length === 0) this.finish();
  }

  finish(text = 'Done.'): void {
    // A message that waited behind the step gets a reply of its own before the turn ends.
    if (this.messages.at(-1)?.info.role === 'user') {
      this.#complete(this.#reply(), { finish: 'stop' });
      this.#add('assistant');
    }
    const reply = this.#reply();
    this.#put(reply, { type: 'text', text, time: { start: Date.now(), end: Date.now() } });
    this.#complete(reply, { finish: 'stop' });
    this.#setBusy(false);
  }

  /** The model answered 429. */
  retry(message: string): void {
    if (!this.busy) this.prompt('Go on');
    this.retryReason = message;
    this.#emit('session.status', { status: this.status() });
  }

  /** The model answered 401. */
  fail(message: string): void {
    if (!this.busy) this.prompt('Go on');
    const error = { name: 'APIError', data: { message, statusCode: 401 } };
    this.#emit('session.error', { error });
    this.#setBusy(false);
    this.#complete(this.#reply(), { error });
    this.#setBusy(false);
  }

  status(): Json {
    if (this.retryReason) return { type: 'retry', attempt: 1, message: this.retryReason };
    return { type: this.busy ? 'busy' : 'idle' };
  }

  abort(): void {
    if (!this.busy || this.deleted) return;
    const error = { name: 'MessageAbortedError', data: { message: 'Aborted' } };
    const cut = this.#abandon();
    const reply = this.#reply();
    this.#emit('session.error', { error });
    this.#setBusy(false);
    const timer = setTimeout(() => this.#cleanUp?.(), CLEAN_UP_MS);
    this.#cleanUp = (): void => {
      clearTimeout(timer);
      this.#cleanUp = undefined;
      const aborted = { error: 'Tool execution aborted', metadata: { interrupted: true } };
      for (const { part } of cut) this.#endCall(part, { status: 'error', ...aborted });
      this.#complete(reply, { error });
      this.#setBusy(false);
    };
  }

  get isCleaningUp(): boolean {
    return this.#cleanUp !== undefined;
  }

  /** OpenCode goes on calling it busy, and listing its requests. */
  delete(): void {
    this.#abandon();
    this.deleted = true;
    this.#emit('session.deleted', { info: this.info() });
  }

  /** Requests vanish without an event, and stored calls stay `running`. */
  restart(): void {
    this.#cleanUp = undefined;
    this.listed = [];
    this.busy = false;
    this.retryReason = undefined;
  }

  #ask(type: Asked['type'], tool: string, input: Json, fields: Json): Asked {
    if (!this.busy) this.prompt('Go on');
    const reply = this.#reply();
    const callID = this.#nextId('call');
    const state = { status: 'pending', input: {} };
    const part = this.#put(reply, { type: 'tool', tool, callID, state });
    part.state = { status: 'running', input, time: { start: Date.now() } };
    this.#emit('message.part.updated', { part });
    const id = this.#nextId(type.slice(0, 3));
    const body = { id, sessionID: this.id, ...fields, tool: { messageID: reply.info.id, callID } };
    const asked = { id, type, session: this, body, part, abandoned: false };
    this.listed.push(asked);
    this.#emit(`${type}.asked`, body);
    return asked;
  }

  #abandon(): Asked[] {
    const { waits } = this;
    for (const asked of waits) asked.abandoned = true;
    return waits;
  }

  #reply(): Message {
    return this.messages.findLast(({ info }) => info.role === 'assistant') as Message;
  }

  #add(role: string): Message {
    const prompt = this.messages.findLast(({ info }) => info.role === 'user');
    const parentID = role === 'assistant' ? prompt?.info.id : undefined;
    const info = { id: this.#nextId('msg'), role, parentID, time: { created: Date.now() } };
    const message = { info, parts: [] };
    this.messages.push(message);
    this.#emit('message.updated', { info });
    return message;
  }

  #put({ info, parts }: Message, fields: Json): Json {
    const part = { id: this.#nextId('prt'), messageID: info.id, ...fields };
    parts.push(part);
    this.#emit('message.part.updated', { part });
    return part;
  }

  #endCall(part: Json, end: Json): void {
    part.state = { ...(part.state as Json), ...end };
    this.#emit('message.part.updated', { part });
  }

  #complete({ info }: Message, more?: Json): void {
    Object.assign(info, more, { time: { ...info.time, completed: Date.now() } });
    this.#emit('message.updated', { info });
  }

  #setBusy(busy: boolean): void {
    this.busy = busy;
    this.retryReason = undefined;
    this.#emit('session.status', { status: this.status() });
    if (!busy) this.#emit('session.idle', {});
  }

  #emit(type: string, properties: Json): void {
    this.publish(type, { sessionID: this.id, ...properties });
  }

  #nextId(prefix: string): string {
    return `${prefix}_${this.id}_${++this.#counter}`;
  }
}
