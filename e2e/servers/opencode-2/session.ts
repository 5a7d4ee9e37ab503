/** What the model asked for, and what became of it. */
interface ToolPart {
  type: 'tool';
  id: string;
  name: string;
  state: { status: string; input: object; error?: { type: string; message: string } };
}

interface Message {
  id: string;
  type: 'user' | 'assistant' | 'idle';
  time: { created: number; completed?: number };
  content?: (ToolPart | { type: 'text'; text: string })[];
  [field: string]: unknown;
}

export interface Permission {
  id: string;
  sessionID: string;
  action: string;
  resources: string[];
  save?: string[];
  [field: string]: unknown;
}

export interface Form {
  id: string;
  sessionID: string;
  title: string;
  fields: { key: string; type: string; required?: boolean; [field: string]: unknown }[];
  metadata?: object;
}

/** A request, from when it is raised. */
export interface Wait<Info extends Permission | Form = Permission | Form> {
  info: Info;
  directory: string;
  session?: Session;
  call?: ToolPart;
  /** Absent while it waits. `dropped` is by a stop or a restart. */
  outcome?: 'allowed' | 'denied' | 'answered' | 'cancelled' | 'dropped';
  answer?: object;
  message?: string;
}

export interface Service {
  nextId(prefix: string): string;
  emit(type: string, data: object, directory?: string): void;
  permissions: Wait<Permission>[];
  forms: Wait<Form>[];
}

/** One session, whose model does what the test tells it to. */
export class Session {
  readonly id: string;
  readonly messages: Message[] = [];
  readonly inbox: { id: string; type: 'user'; payload: { text: string } }[] = [];
  readonly time: Record<string, number> = { created: Date.now(), updated: Date.now() };
  isRunning = false;
  /** Its turn ended at a refusal without a note, so the next start of the service resumes it. */
  willResume = false;
  #outcome?: string;
  #step?: Message;

  constructor(
    private readonly service: Service,
    readonly title: string,
    readonly directory: string,
    readonly parentID?: string,
  ) {
    this.id = service.nextId('ses');
    this.#emit('session.created', { title, parentID, location: { directory } });
  }

  get info(): object {
    const { id, title, parentID, directory, time } = this;
    return { id, title, parentID, time, outcome: this.#outcome, location: { directory } };
  }

  start(): void {
    if (this.isRunning) return;
    [this.isRunning, this.willResume] = [true, false];
    this.#touch('busy');
    this.service.emit('session.execution.started', { sessionID: this.id });
    this.#deliver();
  }

  prompt(text: string, id = this.service.nextId('msg')): void {
    if ([...this.messages, ...this.inbox].some((known) => known.id === id)) return;
    const item = { type: 'user', payload: { text } } as const;
    this.inbox.push({ id, ...item });
    this.#emit('session.inbox.enqueued', { inboxID: id, item });
    this.start();
  }

  /** Starts a call in the current step, and leaves it running. */
  call(name: string, input: object): { call: ToolPart; source: object } {
    const { id: assistantMessageID, content } = this.#currentStep();
    const id = this.service.nextId('call');
    const call: ToolPart = { type: 'tool', id, name, state: { status: 'running', input } };
    content?.push(call);
    this.#emit('session.tool.input.started', { assistantMessageID, id, name });
    this.#emit('session.tool.called', { assistantMessageID, id, input });
    return { call, source: { messageID: assistantMessageID, id } };
  }

  ask(tool: string, input: object, request: object): Wait<Permission> {
    const { call, source } = this.call(tool, input);
    const ids = { id: this.service.nextId('per'), sessionID: this.id };
    const info = {
      ...ids,
      source: { type: 'tool', ...source },
      ...request,
    } as unknown as Permission;
    const wait = { info, call, session: this, directory: this.directory };
    this.service.permissions.push(wait);
    this.service.emit('permission.asked', info, this.directory);
    return wait;
  }

  /** As the real parser does, the request leaves out every `cd`. */
  shell(command: string): Wait<Permission> {
    const resources = command.split(' && ').filter((part) => !part.startsWith('cd '));
    const save = resources.map((part) => `${part.split(' ')[0]} *`);
    return this.ask('shell', { command }, { action: 'shell', resources, save });
  }

  write(path: string, content: string): Wait<Permission> {
    const patch = `Index: ${path}\n===\n--- ${path}\n+++ ${path}\n@@ -0,0 +1,1 @@\n+${content}\n`;
    const metadata = { files: [{ file: path, patch, status: 'added' }] };
    const request = { action: 'edit', resources: [path], save: ['*'], metadata };
    return this.ask('write', { path, content }, request);
  }

  question(description: string, ...labels: string[]): Wait<Form> {
    const { call, source } = this.call('question', { questions: [{ question: description }] });
    const options = labels.map((label) => ({ label, value: label }));
    const info = {
      ...{ id: this.service.nextId('frm'), sessionID: this.id, title: 'Questions' },
      metadata: { kind: 'question', tool: source },
      fields: [{ key: 'q0', type: 'string', title: 'Choice', description, custom: true, options }],
    };
    const wait = { info, call, session: this, directory: this.directory };
    this.service.forms.push(wait);
    this.service.emit('form.created', { form: info }, this.directory);
    return wait;
  }

  retry(message: string): void {
    const step = this.#currentStep();
    step.retry = { attempt: 1, error: { type: 'provider.rate-limit', message } };
    this.#emit('session.retry.scheduled', {
      assistantMessageID: step.id,
      ...(step.retry as object),
    });
  }

  /** Ends the call of a request that was settled. The step ends with its last call. */
  conclude({ call, outcome, message }: Wait): void {
    if (!call) return;
    const isRefused = outcome === 'denied' || outcome === 'cancelled';
    const type = outcome === 'denied' && message ? 'permission.rejected' : 'aborted';
    this.#endCall(call, isRefused ? { type, message: message ?? 'The user declined' } : undefined);
    this.willResume ||= isRefused && !message;
    if (this.#runningCalls().length > 0) return;
    this.#endStep();
    if (this.willResume) this.#end('interrupted', { reason: 'shutdown' });
    else this.#deliver();
  }

  finish(text: string): void {
    const step = this.#currentStep();
    step.content?.push({ type: 'text', text });
    this.#emit('session.text.ended', { assistantMessageID: step.id, ordinal: 0, text });
    this.#end('succeeded');
  }

  fail(message: string): void {
    this.start();
    this.#end('failed', { error: { type: 'provider.auth', message } });
  }

  interrupt(): boolean {
    if (!this.isRunning) return false;
    this.willResume = false;
    this.#end('interrupted', { reason: 'user' });
    return true;
  }

  /** Fails the calls that run. Their permissions go with no event. */
  abortStep(): void {
    for (const wait of this.service.permissions)
      if (wait.session === this) wait.outcome ??= 'dropped';
    for (const wait of this.service.forms.filter(
      (form) => form.session === this && !form.outcome,
    )) {
      wait.outcome = 'dropped';
      this.#emit('form.cancelled', { id: wait.info.id });
    }
    for (const call of this.#runningCalls())
      this.#endCall(call, { type: 'aborted', message: 'Tool execution interrupted' });
    this.#endStep();
  }

  #end(outcome: string, data: { reason?: string; error?: object } = {}): void {
    this.abortStep();
    this.isRunning = false;
    if (data.reason !== 'shutdown') {
      this.#outcome = outcome;
      this.#touch('idle');
      this.#add('idle', { outcome, error: data.error });
    }
    this.service.emit(`session.execution.${outcome}`, { sessionID: this.id, ...data });
  }

  #currentStep(): Message {
    this.start();
    if (this.#step) return this.#step;
    this.#step = this.#add('assistant', { content: [] });
    this.#emit('session.step.started', { assistantMessageID: this.#step.id });
    return this.#step;
  }

  #endStep(): void {
    if (this.#step) this.#step.time.completed = Date.now();
    this.#step = undefined;
  }

  #runningCalls(): ToolPart[] {
    const parts = this.#step?.content ?? [];
    return parts.flatMap((part) =>
      part.type === 'tool' && part.state.status === 'running' ? part : [],
    );
  }

  #endCall(call: ToolPart, error?: ToolPart['state']['error']): void {
    Object.assign(call.state, { status: error ? 'error' : 'completed', error });
    const data = { assistantMessageID: this.#step?.id, id: call.id, error };
    this.#emit(`session.tool.${error ? 'failed' : 'success'}`, data);
  }

  #deliver(): void {
    for (const { id, payload } of this.inbox.splice(0)) {
      this.#add('user', { id, ...payload });
      this.#emit('session.inbox.delivered', { inboxID: id });
    }
  }

  #add(type: Message['type'], fields: object): Message {
    const message = {
      id: this.service.nextId('msg'),
      type,
      time: { created: Date.now() },
      ...fields,
    };
    this.messages.push(message);
    this.#touch('updated');
    return message;
  }

  /** Under a fake clock no time passes, and real events never share one. */
  #touch(field: string): void {
    this.time[field] = Math.max(Date.now(), ...Object.values(this.time).map((time) => time + 1));
  }

  #emit(type: string, data: object): void {
    this.service.emit(type, { sessionID: this.id, ...data }, this.directory);
  }
}
