import { createHash } from 'node:crypto';
import type { Json, Version } from './envelope';
import { custom, Journal } from './journal';
import type { Proposal } from './proposal';
import { type Wait, type WaitKind, WIRE } from './waits';
import type { WorkflowRun } from './workflow-run';

const REMINDER_MS = { first: 45_000, later: 60_000 };

const CLOSING_REASONS = new Map<unknown, string>([
  ['fermato', 'fermata'],
  ['in-pausa', 'in-pausa'],
]);

export interface SessionOptions {
  project?: string;
  branch?: string;
  parent?: TalosSession;
  id?: string;
  /** What the person asked in the first turn. */
  prompt?: string;
}

/** One session, and the means to play its agent. */
export class TalosSession {
  readonly journal = new Journal();
  readonly waits = new Map<WaitKind, Wait>();
  /** By request id, the body that settled it. */
  readonly settledBy = new Map<string, Json>();
  readonly queue = {
    voci: [] as { id: string; testo: string; immagini: number }[],
    inPausa: false,
  };
  readonly runs: WorkflowRun[] = [];
  /** Newest first. */
  readonly proposals: Proposal[] = [];
  readonly children: TalosSession[] = [];
  /** Another TALOS process holds it, so this one refuses every write. */
  leased = false;
  readonly state: Json = {
    conclusa: true,
    interrotta: false,
    ultimaRispostaAlle: null,
    permessiPerAttrezzo: null,
  };
  /** Hears each message that starts a turn. */
  onMessage?: (text: string) => void;
  #counter = 0;
  #revision = 0;
  #runId = '';
  #reminder?: ReturnType<typeof setTimeout>;

  constructor(
    readonly id: string,
    readonly title: string,
    readonly options: SessionOptions,
    private readonly server: { version: Version },
  ) {
    options.parent?.children.push(this);
    this.state.avviataAlle = new Date().toISOString();
  }

  get isNewer(): boolean {
    return this.server.version === '0.2.3';
  }

  get descendants(): TalosSession[] {
    return this.children.flatMap((child) => [child, ...child.descendants]);
  }

  get running(): boolean {
    return !this.state.conclusa && !this.state.interrotta;
  }

  get ancestors(): TalosSession[] {
    const { parent } = this.options;
    return parent ? [parent, ...parent.ancestors] : [];
  }

  nextId(prefix: string): string {
    return `${prefix}-${this.id}-${++this.#counter}`;
  }

  emit(event: Json): void {
    const isTimed = this.options.parent && event.type !== 'CUSTOM';
    this.journal.record(isTimed ? { at: new Date().toISOString(), ...event } : event);
  }

  begin(consegna?: string): void {
    const { project = 'storefront', branch = 'main' } = this.options;
    Object.assign(this.state, {
      conclusa: false,
      interrotta: false,
      ultimoEsito: null,
      motivoChiusura: null,
      primoMessaggioAtteso: undefined,
    });
    this.#runId = this.nextId('run');
    const contesto = { progetto: project, cartella: `C:\\work\\${project}`, branch };
    const input = consegna && { consegna };
    this.emit({ type: 'RunStarted', threadId: this.id, runId: this.#runId, input, contesto });
  }

  say(text: string, kind: 'Text' | 'Reasoning' = 'Text'): void {
    const messageId = this.nextId('msg');
    this.emit({
      type: `${kind}MessageStart`,
      messageId,
      role: kind === 'Text' ? 'assistant' : 'reasoning',
    });
    for (const delta of text.match(/\s*\S+\s*/g) ?? [])
      this.emit({ type: `${kind}MessageContent`, messageId, delta });
    this.emit({ type: `${kind}MessageEnd`, messageId });
    this.state.ultimaRispostaAlle = new Date().toISOString();
  }

  spend(input: number, output: number, cost: number): void {
    const usage = { prompt_tokens: input, completion_tokens: output, cost };
    const before = (this.state.usageSessione ?? {}) as Record<string, number>;
    this.state.usageSessione = Object.fromEntries(
      Object.entries(usage).map(([key, n]) => [key, n + (before[key] ?? 0)]),
    );
    this.emit(
      custom('consumo-fornitore', {
        provider: 'local',
        model: 'demo-model',
        usage,
        esito: 'completato',
      }),
    );
  }

  /** Starts a tool call, and returns the function that ends it. */
  call(toolCallName: string, args: Json): (content: string, more?: Json) => void {
    const toolCallId = this.nextId('call');
    this.emit({ type: 'ToolCallStart', toolCallId, toolCallName, avviatoA: Date.now() });
    this.emit({ type: 'ToolCallArgs', toolCallId, delta: JSON.stringify(args) });
    return (content, more) =>
      this.emit({
        type: 'ToolCallResult',
        messageId: this.nextId('msg'),
        toolCallId,
        content,
        role: 'tool',
        ...more,
      });
  }

  /** Records that the agent wrote a file. A new one has no text `before`. */
  write(path: string, before: string | null, value: string): void {
    const op = before === null ? { op: 'add' } : { op: 'replace', prima: before };
    this.emit({ type: 'StateDelta', delta: [{ ...op, path: `/file/${path}`, value }] });
  }

  finish(detto = 'Done.'): void {
    const next = this.queue.inPausa ? undefined : this.queue.voci.shift();
    if (next) {
      this.announceQueue();
      this.emit({ type: 'QueuedMessageDelivered', testo: next.testo });
      this.onMessage?.(next.testo);
      return;
    }
    Object.assign(this.state, {
      conclusa: true,
      ultimoEsito: 'successo',
      motivoChiusura: 'fine-lavoro',
    });
    this.emit({ type: 'RunFinished', threadId: this.id, runId: this.#runId, result: { detto } });
  }

  fail(message: string, code?: string): void {
    const motivoChiusura = CLOSING_REASONS.get(code) ?? 'errore';
    Object.assign(this.state, { conclusa: true, ultimoEsito: 'errore', motivoChiusura });
    this.emit({ type: 'RunError', message, code });
  }

  /** Takes a command, or a whole action. */
  approval(action: string | Json, more?: Json): Wait {
    const azione = typeof action === 'string' ? { tipo: 'shell', comando: action } : action;
    const wait = this.#ask('approval', { azione, ...more });
    this.#remind(wait, REMINDER_MS.first);
    return wait;
  }

  question(...questions: Json[]): Wait {
    return this.#ask('question', { questions, at: new Date().toISOString(), ripristinabile: true });
  }

  elicit(fields: Json): Wait {
    return this.#ask('elicitation', {
      server: 'tracker',
      mode: 'form',
      at: new Date().toISOString(),
      ...fields,
    });
  }

  plan(content: string): Wait {
    const hash = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    const plan = { planId: `plan-${this.id}`, sessionId: this.id, revision: ++this.#revision };
    return this.#ask('plan', {
      ...plan,
      content,
      hash,
      at: new Date().toISOString(),
      ripristinabile: true,
    });
  }

  settle(wait: Wait, outcome: Json): void {
    if (this.waits.get(wait.kind) !== wait) throw new Error(`${wait.id} does not wait.`);
    this.waits.delete(wait.kind);
    this.emit(WIRE[wait.kind].end({ requestId: wait.id, ...outcome }));
    this.#hint(wait, 'resolved');
    wait.resolve(outcome);
  }

  cancelWaits(why: string): void {
    for (const wait of this.waits.values())
      this.settle(wait, WIRE[wait.kind].cut(why, this.server.version));
  }

  stop(why = 'fermato'): void {
    this.cancelWaits(why);
    if (this.running) this.fail('Stopped.', 'fermato');
  }

  announceQueue(): void {
    this.journal.broadcast(custom('talos.coda', this.queue));
  }

  /** Approvals and elicitations vanish without an event. A root's question or plan survives. */
  restart(): void {
    clearTimeout(this.#reminder);
    for (const outlet of this.journal.outlets) outlet.close();
    this.waits.delete('approval');
    this.waits.delete('elicitation');
    if (this.options.parent) this.cancelWaits('interrotta');
    if (this.running) this.state.interrotta = true;
  }

  #ask(kind: WaitKind, asked: Json): Wait {
    if (this.waits.has(kind)) throw new Error(`${this.title} already waits on a ${kind}.`);
    if (!this.running) this.begin();
    const wait = { kind, id: this.nextId('req'), asked, since: Date.now() } as Wait;
    wait.outcome = new Promise((resolve) => {
      wait.resolve = resolve;
    });
    this.waits.set(kind, wait);
    this.emit(WIRE[kind].ask({ requestId: wait.id, ...asked }));
    this.#hint(wait, 'waiting');
    return wait;
  }

  #hint({ kind, id: requestId }: Wait, status: string): void {
    if (kind !== 'approval' && kind !== 'question') return;
    for (const { id: sessionId, journal } of this.ancestors) {
      const agent = { sessionId: this.id, taskCorto: this.title };
      const operation = { kind, status, requestId };
      journal.broadcast(
        custom('talos.agenti', {
          sessionId,
          childId: this.id,
          reason: 'updated',
          agent,
          operation,
        }),
      );
    }
  }

  #remind(wait: Wait, afterMs: number): void {
    clearTimeout(this.#reminder);
    this.#reminder = setTimeout(() => {
      if (this.waits.get('approval') !== wait) return;
      const requestId = wait.id;
      this.journal.broadcast(WIRE.approval.ask({ requestId, ...wait.asked, rigiocoAttesa: true }));
      this.journal.broadcast(
        custom('attesa-approvazione-silenzio', { requestId, attesaMs: Date.now() - wait.since }),
      );
      this.#remind(wait, REMINDER_MS.later);
    }, afterMs);
  }
}
