import type { EventCategory } from '@/lib/model/decoder';
import type { Interval, Item } from '../events/item';
import { textPattern } from './text-pattern';

/** An event must hold every word and match every pattern. Of the other lists, one entry will do. */
export interface Terms {
  words: RegExp[];
  /** The person's own regular expressions, which only a worker may run. */
  patterns: string[];
  types: string[];
  notTypes: string[];
  tools: string[];
  notTools: string[];
}

export interface Query extends Terms {
  families?: EventCategory[];
  hidesHeartbeats?: boolean;
  /** Joins each run of deltas into one row. */
  folds?: boolean;
  sessionKey?: string;
  range?: Interval;
  item?: Item;
  /** An event that is listed whatever the rest says, because a link led to it. */
  pinned?: number;
}

const TERM =
  /(-?type|-?tool):("[^"]*"|\S*)|\/((?:\\.|[^\\/])+)\/[gi]*(?=\s|$)|"([^"]+)"(?=\s|$)|\S+/gi;

/** So that `ToolCall` finds `TOOL_CALL_START` too. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/["_]/g, '');
}

/** Throws a `SyntaxError` for a regular expression that is not valid. */
export function parseTerms(text: string): Terms {
  const terms: Terms = {
    words: [],
    patterns: [],
    types: [],
    notTypes: [],
    tools: [],
    notTools: [],
  };
  const lists = {
    type: terms.types,
    '-type': terms.notTypes,
    tool: terms.tools,
    '-tool': terms.notTools,
  };
  for (const [term, field, name, pattern, phrase] of text.matchAll(TERM)) {
    if (field) {
      if (name) lists[field.toLowerCase() as keyof typeof lists].push(normalName(name));
    } else if (pattern) terms.patterns.push(new RegExp(pattern).source);
    else terms.words.push(textPattern(phrase ?? term));
  }
  return terms;
}

/** Whether the raw events alone give nearly the right rows. */
export function isRawQuery(query: Query): boolean {
  const { patterns, types, notTypes, tools, notTools, families = [], folds, range, item } = query;
  const lists = [patterns, types, notTypes, tools, notTools, families];
  return lists.every(({ length }) => length === 0) && !folds && !range && !item;
}
