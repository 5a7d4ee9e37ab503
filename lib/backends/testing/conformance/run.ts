import type { Decision, EndedTurn } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';

/** One press of a button. */
export interface Press {
  /** The writes that it caused, whether or not they arrived. */
  attempts: number;
  result?: SendResult;
  /** Its worker was killed before it had a result. */
  wasCutOff?: boolean;
}

export interface Gesture extends Press {
  key: string;
  yes: boolean;
}

/** How a request really ended. `yes` is absent if nobody answered it. */
export interface Ending {
  yes?: boolean;
  /** The gesture whose write the server took for this very request. */
  by?: Gesture;
  /** A write of ours for another request settled it. */
  isSideEffect?: boolean;
  /** It was stopped, and the server then took this answer all the same. Either account is true. */
  tookAfterwards?: Gesture;
}

/** A press that sends a message or, without `text`, a stop. */
export interface CommandPress extends Press {
  text?: string;
  /** One of its writes reached the server. */
  hasArrived?: boolean;
  /** Its result raised a notification. */
  wasAnnounced?: boolean;
  /** Its worker lived on for long enough to settle its draft. */
  hadTime?: boolean;
}

/** What really happened in one schedule, beside what the extension said. Plain data. */
export interface Run {
  /** The keys of the requests that the server waits on. */
  waiting: string[];
  cards: { key: string; canAnswer: boolean }[];
  badge?: string;
  /** The request of each alert that drew attention, and of each that is still on screen. */
  alerted: string[];
  onScreen: string[];
  hasSummary: boolean;
  gestures: Gesture[];
  /** Writes for which no button was pressed. */
  unprompted: string[];
  endings: Map<string, Ending>;
  /** The keys of the cards that a person could have seen. */
  shown: Set<string>;
  decisions: Pick<Decision, 'key' | 'decision' | 'where' | 'unconfirmed'>[];

  commands: CommandPress[];
  /** Every message that the agent was given. */
  heard: string[];
  /** The texts whose drafts were erased as delivered. */
  delivered: string[];
  /** The last message of the turn that must be waiting, or null if none may be. */
  expectedTurn?: string | null;
  turns: Pick<EndedTurn, 'message'>[];
  /** How many turns really ended, and how many were ever put before the person. */
  endedTurns: number;
  listedTurns: number;
}
