import type { Page } from '@playwright/test';
import type { BackgroundCall } from '../../lib/browser/background-calls';
import type { InboxUpdate } from '../../lib/browser/protocol';
import {
  type EndedTurn,
  type SessionView,
  sessionKey,
  type WaitingRequest,
} from '../../lib/model/inbox';
import type {
  AgentRequest,
  Answer,
  Choice,
  FormField,
  Question,
  SendResult,
} from '../../lib/model/request';
import type { Session } from '../../lib/model/session';
import type { Extension } from './extension';

const yesAndNo = (yes: string, no: string): Choice[] => [
  { id: 'yes', label: yes, role: 'accept' },
  { id: 'no', label: no, role: 'refuse' },
];

const CHOICES = {
  approval: yesAndNo('Allow once', 'Deny'),
  question: yesAndNo('Send answer', 'Skip'),
  form: yesAndNo('Send answer', 'Decline'),
  plan: yesAndNo('Approve plan', 'Request changes'),
  'tool-result': yesAndNo('Send result', 'Decline'),
};

let arrivals = 0;

/** A request of the session with this name. Unless told otherwise, it is an approval. */
export function waitingFor(
  name: string,
  request: Partial<AgentRequest>,
  more: Partial<WaitingRequest> = {},
): WaitingRequest {
  const id = `r${++arrivals}`;
  const kind = request.kind ?? 'approval';
  const common = { id, kind, sessionId: name, title: 'Run a command', details: [], warnings: [] };
  return {
    key: `desk/${name}/${id}`,
    fingerprint: `print-${id}`,
    connectionId: 'desk',
    request: { ...common, choices: CHOICES[kind], ...request } as AgentRequest,
    source: { server: 'Desk', agent: 'TALOS', ancestry: [name], project: 'storefront' },
    since: Date.now() - 600_000 + arrivals,
    sending: false,
    ...more,
  };
}

/** A finished turn of the session with this name, which takes a reply and has changes to read. */
export function turnOf(name: string, more: Partial<EndedTurn> = {}): EndedTurn {
  return {
    key: `desk/${name}#1`,
    connectionId: 'desk',
    sessionId: name,
    ending: 'finished',
    endedAt: Date.now() - 600_000 + ++arrivals,
    stillRunning: [],
    source: { server: 'Desk', agent: 'TALOS', ancestry: [name], project: 'storefront' },
    hasWork: true,
    reply: { id: 'send', label: 'Send message', takesText: true, isReply: true },
    sending: false,
    ...more,
  };
}

/** A running session, whose id is its name. */
export function sessionOf(name: string, more: Partial<Session> = {}): SessionView {
  return {
    key: sessionKey({ connectionId: 'desk', sessionId: name }),
    connectionId: 'desk',
    unread: false,
    session: { id: name, title: name, state: 'running', commands: [], ...more },
  };
}

export function questions(...parts: Partial<Question>[]): Partial<AgentRequest> {
  const options = ['One', 'Two', 'Three', 'Four'].map((label) => ({ label }));
  const common = { text: 'Which?', options, multiple: false, allowsOwnWords: true };
  return {
    kind: 'question',
    title: 'Answer a question',
    questions: parts.map((part, index) => ({ id: `q${index}`, ...common, ...part })),
  };
}

export function form(...fields: FormField[]): Partial<AgentRequest> {
  return { kind: 'form', title: 'Fill in a form', message: 'Fill this in.', fields };
}

export function lines(amount: number, line: (number: number) => string): string {
  return Array.from({ length: amount }, (_, index) => line(index + 1)).join('\n');
}

export function command(text: string): Partial<AgentRequest> {
  return { details: [{ type: 'code', label: 'Command', text, isCommand: true }] };
}

/** The built popup with a test in the background's place, for requests that no simulator raises. */
export class ScriptedInbox {
  readonly answers: { key: string; answer: Answer }[] = [];
  /** Decides what becomes of an answer. One that is done takes its request away. */
  onAnswer: (key: string) => SendResult | Promise<SendResult> = () => ({ status: 'done' });

  /** Answers every call but an answer. */
  onCall: (call: BackgroundCall) => unknown = () => [];

  private constructor(readonly page: Page) {}

  static async open(
    extension: Extension,
    waiting: WaitingRequest[],
    viewport = { width: 800, height: 580 },
  ): Promise<ScriptedInbox> {
    const inbox = new ScriptedInbox(await extension.context.newPage());
    const { page } = inbox;
    await page.setViewportSize(viewport);
    await page.exposeFunction('onCall', (call: BackgroundCall) => inbox.#handle(call));
    await page.addInitScript(replaceBackground);
    await page.goto(extension.url('/popup.html'));
    await inbox.update({ put: waiting });
    return inbox;
  }

  /** Stops the page's clock, so that a slow machine cannot put a pause between two keys. */
  static async openPaused(extension: Extension, waiting: WaitingRequest[]): Promise<ScriptedInbox> {
    await extension.context.clock.pauseAt(Date.now() + 60_000);
    const inbox = await ScriptedInbox.open(extension, waiting);
    await inbox.pause();
    return inbox;
  }

  /** Lets the stopped clock run for longer than any wait of the popup's. */
  async pause(): Promise<void> {
    await this.page.clock.runFor(2_000);
  }

  update({
    put = [] as WaitingRequest[],
    remove = [] as string[],
    turns = [] as EndedTurn[],
    sessions = [] as SessionView[],
  }): Promise<void> {
    const status = { state: 'online' } as const;
    const update: InboxUpdate = {
      connections: [{ id: 'desk', kind: 'talos', name: 'Desk', url: '', status, alarming: false }],
      waiting: { reset: false, put, remove },
      turns: { reset: false, put: turns, remove },
      sessions: { reset: false, put: sessions, remove },
    };
    return this.page.evaluate(
      (json) => void dispatchEvent(new CustomEvent('update', { detail: JSON.parse(json) })),
      JSON.stringify(update),
    );
  }

  async #handle(call: BackgroundCall): Promise<unknown> {
    if (call.name !== 'answer') return this.onCall(call);
    const [key, answer] = call.args;
    this.answers.push({ key, answer });
    const result = await this.onAnswer(key);
    if (result.status === 'done') await this.update({ remove: [key] });
    return result;
  }
}

/** Runs in the page, before the popup's own script. */
function replaceBackground(): void {
  const { onCall } = window as unknown as { onCall(call: unknown): Promise<unknown> };
  Object.assign(chrome.runtime, {
    connect: () => ({
      postMessage() {},
      onDisconnect: { addListener() {} },
      onMessage: {
        addListener: (listener: (update: unknown) => void) =>
          addEventListener('update', (event) => listener((event as CustomEvent).detail)),
      },
    }),
    sendMessage(call: unknown, reply?: (result: unknown) => void) {
      dispatchEvent(new CustomEvent('call', { detail: call }));
      return onCall(JSON.parse(JSON.stringify(call))).then(reply);
    },
  });
}
