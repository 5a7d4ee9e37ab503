import type { Options } from './connection';

/** A file change, as both texts (`before` is null for a new file) or as a unified patch. */
export type FileChange =
  | { type: 'change'; path: string; before: string | null; after: string }
  | { type: 'patch'; path: string; patch: string };

/** One part of what is being asked. `code` is shown exactly, `prose` as a sentence. */
export type Detail = { type: 'code' | 'prose'; label: string; text: string } | FileChange;

export interface Choice {
  id: string;
  label: string;
  /**
   * `accept` and `refuse` are the plain yes and no, which keys, batches and notification buttons
   * may pick; a request has at most one of each. `accept` also sends the card's own input.
   */
  role: 'accept' | 'refuse' | 'other';
  consequence?: string;
  note?: { label: string; required: boolean; maxLength: number };
  /** Ids of other requests of the same session that this choice settles too. */
  alsoSettles?: string[];
}

export interface Question {
  id: string;
  text: string;
  header?: string;
  reason?: string;
  /** Empty when only the person's own words will do. */
  options: { label: string; description?: string; recommended?: boolean; preview?: string }[];
  multiple: boolean;
  allowsOwnWords: boolean;
  /** Of the person's own words, in UTF-16 units. */
  maxLength?: number;
}

export type FieldValue = string | number | boolean | string[];

export type FormField = {
  key: string;
  label: string;
  description?: string;
  required: boolean;
  default?: FieldValue;
} & (
  | { type: 'text'; format?: string; minLength?: number; maxLength?: number }
  | { type: 'number'; integer: boolean; minimum?: number; maximum?: number }
  | { type: 'boolean' }
  | { type: 'one-of'; options: { value: string; label: string }[] }
  | { type: 'some-of'; options: string[]; minItems?: number; maxItems?: number }
);

interface Common {
  /** Unique within its session. */
  id: string;
  sessionId: string;
  /** What is wanted, in a few words: "Run a command". */
  title: string;
  askedAt?: number;
  details: Detail[];
  /** Plain sentences. A request with any is never batched or answered from a notification. */
  warnings: string[];
  /** Empty when it cannot be answered from here; `unanswerable` then says why. */
  choices: Choice[];
  unanswerable?: string;
  /** The server says that this must not be answered away from its card. */
  needsCard?: boolean;
  /** We know that it waits, and have yet to read all of what it asks. */
  partial?: boolean;
  /** Changes to the connection's options that the card offers, such as "never for people". */
  preferences?: { label: string; options: Options }[];
  /** What the backend needs to answer it, even after a restart. Plain JSON, opaque to the rest. */
  wire?: unknown;
}

export type AgentRequest = Common &
  (
    | { kind: 'approval' }
    | { kind: 'question'; questions: Question[] }
    /** With `url`, the person is asked to visit a page instead of filling in fields. */
    | { kind: 'form'; message: string; fields: FormField[]; url?: string }
    | { kind: 'plan'; markdown: string; revision: number }
    | { kind: 'tool-result' }
  );

/** The answer to one question: ticked labels, and trimmed own words or an empty string. */
export interface QuestionAnswer {
  picked: string[];
  ownWords: string;
}

export interface Answer {
  choiceId: string;
  /** The choice's `alsoSettles` as the person saw it. If there are more by now, nothing is sent. */
  alsoSettles?: string[];
  note?: string;
  /** In the order of the questions. */
  replies?: QuestionAnswer[];
  /** Filled-in fields only, with their real types. */
  values?: Record<string, FieldValue>;
  result?: { text: string; isError: boolean };
}

/** `gone`: settled, but not by this answer. `failed`: still waiting, and safe to try again. */
export type SendResult =
  { status: 'done'; message?: string } | { status: 'gone' | 'failed'; message: string };
