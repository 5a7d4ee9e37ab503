import type { EventCategory } from '@/lib/model/decoder';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { Gist } from './story';

/** An event must hold every word and match every pattern. Of the other lists, one entry will do. */
export interface Query {
  words: RegExp[];
  /** The person's own regular expressions, which only a worker may run. */
  patterns: string[];
  types: string[];
  notTypes: string[];
  tools: string[];
  notTools: string[];
  families: EventCategory[];
}

const TERM =
  /(-?type|-?tool):("[^"]*"|\S*)|\/((?:\\.|[^\\/])+)\/[gi]*(?=\s|$)|"([^"]+)"(?=\s|$)|\S+/gi;

/** So that `ToolCall` finds `TOOL_CALL_START` too. */
function plain(name: string): string {
  return name.toLowerCase().replace(/["_]/g, '');
}

function literal(text: string): RegExp {
  return new RegExp(text.replace(/[^\w\s]/g, '\\$&'), 'i');
}

/** Throws a `SyntaxError` for a regular expression that is not valid. */
export function parseQuery(text: string, families: EventCategory[] = []): Query {
  const query: Query = {
    words: [],
    notTools: [],
    patterns: [],
    types: [],
    notTypes: [],
    tools: [],
    families,
  };
  const lists = {
    type: query.types,
    '-type': query.notTypes,
    tool: query.tools,
    '-tool': query.notTools,
  };
  for (const [term, field, name, pattern, phrase] of text.matchAll(TERM)) {
    if (field) {
      if (name) lists[field.toLowerCase() as keyof typeof lists].push(plain(name));
    } else if (pattern) query.patterns.push(new RegExp(pattern).source);
    else query.words.push(literal(phrase ?? term));
  }
  return query;
}

export function isEmpty(query: Query): boolean {
  return Object.values(query).every((list) => list.length === 0);
}

export function hasOnlyWords(query: Query): boolean {
  return query.words.length > 0 && isEmpty({ ...query, words: [] });
}

/** Everything but the patterns. Without a gist, only the frame's own text is searched. */
export function matches(query: Query, { data, name }: LoggedEvent, gist?: Gist): boolean {
  const { words, types, notTypes, tools, notTools, families } = query;
  if (gist) {
    const isType = (type: string): boolean => plain(gist.type).includes(type);
    const isTool = (tool: string): boolean =>
      gist.item?.kind === 'tool' && plain(gist.item.label ?? '').includes(tool);
    if (families.length > 0 && !families.includes(gist.family)) return false;
    if (notTypes.some(isType) || (types.length > 0 && !types.some(isType))) return false;
    if (notTools.some(isTool) || (tools.length > 0 && !tools.some(isTool))) return false;
  }
  const holds = (word: RegExp): boolean =>
    word.test(data) ||
    (name !== undefined && word.test(name)) ||
    (gist !== undefined && (word.test(gist.summary) || word.test(gist.type)));
  return words.every(holds);
}
