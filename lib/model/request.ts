import type { Options } from './connection';
import type { Resolution } from './resolution';

/** A file change, as both texts (`before` is null for a new file) or as a unified patch. */
export type FileChange = {
  path: string;
  /** What happens to the file, where the texts or the patch do not show it. */
  action?: 'create' | 'delete';
  /** The file's path after the change, if it is moved. */
  movedTo?: string;
  /** The language of the changed text, where the path does not tell: a notebook's cell. */
  language?: string;
  /** The file holds secrets, even if the path is only a link to it. Its lines are never stored. */
  holdsSecrets?: true;
  /** The texts are only a part of the file, so their line numbers are unknown. */
  isExcerpt?: true;
} & ({ type: 'change'; before: string | null; after: string } | { type: 'patch'; patch: string });

/** One part of what is being asked. `code` is shown exactly, `prose` as a sentence. */
export type Detail =
  | {
      type: 'code' | 'prose';
      label: string;
      text: string;
      /** The text is a command line that a yes would run, in any shell. */
      isCommand?: boolean;
      /** For syntax colour: a language's name, or a file's extension. */
      language?: string;
    }
  | FileChange;

export interface Choice {
  id: string;
  label: string;
  /**
   * `accept` and `refuse` are the plain yes and no, which keys, batches and notification buttons
   * may pick; a request has at most one of each. `accept` also sends the card's own input.
   */
  role: 'accept' | 'refuse' | 'other';
  /** What History records. `dismissed` is local: nothing is sent, and the request stays away. The plain yes and no have a default: see `resolutionOf`. */
  resolution?: Resolution;
  consequence?: string;
  note?: { label: string; required: boolean; maxLength: number };
  /** Ids of the server's other requests that this choice settles too. */
  alsoSettles?: string[];
}

export interface Question {
  id: string;
  text: string;
  header?: string;
  reason?: string;
  /** A long text to read in full before answering. */
  details?: { label: string; text: string };
  /** Empty when only the person's own words will do. Two may have the same label. */
  options: { label: string; description?: string; recommended?: boolean; preview?: string }[];
  multiple: boolean;
  allowsOwnWords: boolean;
  /** The person's own words are a secret: mask them, and keep no draft. */
  secret?: boolean;
  /** Of the person's own words, in UTF-16 units. */
  maxLength?: number;
}

export type FieldValue = string | number | boolean | string[];

export interface FieldOption {
  value: string;
  label: string;
}

export type FormField = {
  key: string;
  label: string;
  description?: string;
  required: boolean;
  default?: FieldValue;
  /** The field is shown and sent only while each of these other fields has, or lacks, a value. */
  when?: { key: string; is: boolean; value: FieldValue }[];
} & (
  | { type: 'text'; format?: string; pattern?: string; minLength?: number; maxLength?: number }
  | { type: 'number'; integer: boolean; minimum?: number; maximum?: number }
  | { type: 'boolean' }
  | { type: 'one-of'; options: FieldOption[] }
  | { type: 'some-of'; options: FieldOption[]; minItems?: number; maxItems?: number }
);

interface Common {
  /** Unique within its session. */
  id: string;
  sessionId: string;
  /** What is wanted, in a few words: "Run a command". */
  title: string;
  askedAt?: number;
  /** The same for requests that one reply of the model raised together. */
  stepId?: string;
  details: Detail[];
  /** Plain sentences. A request with any is never batched or answered from a notification. */
  warnings: string[];
  /** Empty when it cannot be answered from here; `unanswerable` then says why. */
  choices: Choice[];
  unanswerable?: string;
  /** It must not be answered away from its card: by a notification's button, or in a batch. */
  needsCard?: boolean;
  /** No agent is held up by it, so its session may still finish, and ask other things. */
  nonBlocking?: boolean;
  /** It counts, but raises no notification. */
  silent?: boolean;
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
  /** The `fingerprint` of the request as it was shown. If that has changed, nothing is sent. */
  fingerprint?: string;
  /** The choice's `alsoSettles` as the person saw it. If there are more by now, nothing is sent. */
  alsoSettles?: string[];
  note?: string;
  /** In the order of the questions. */
  replies?: QuestionAnswer[];
  /** Filled-in fields only, with their real types. */
  values?: Record<string, FieldValue>;
  result?: { text: string; isError: boolean };
}

/**
 * What became of an answer or a command. `done`: the server took it. `gone`: the request is settled,
 * but not by this answer. `failed`: not taken, and safe to try again.
 * `unknown`: it may have been taken, or may yet be.
 */
export type SendResult =
  { status: 'done'; message?: string } | { status: 'gone' | 'failed' | 'unknown'; message: string };

/** Names one request on one server. */
export type RequestRef = Pick<AgentRequest, 'sessionId' | 'id'>;
