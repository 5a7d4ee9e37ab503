import type { Decoder } from '@/lib/model/decoder';
import { asRecord } from '@/lib/model/json';
import { type LoggedEvent, readableData } from '@/lib/model/logged-event';
import { parseJson } from '@/lib/model/text';
import { describeEvent } from '../events/describe';

/** Ids, types, times and outcomes are single words. Prose in their place is not structure. */
const ONE_WORD = /^[\p{L}\p{N}_.:/+@=#$|-]{0,200}$/u;
const EXAMPLES = 4;

/** The paths that are allowed, as a tree of keys. */
interface PathNode {
  children: Map<string, PathNode>;
  /** Present where a path ends. `only` limits the value to one JavaScript type. */
  leaf?: { path: string; only?: string };
  /** The value is kept only where the `kind` beside it is one of these. */
  kinds?: unknown[];
}

function appliesTo(scope: string, type: string): boolean {
  return scope.endsWith('*') ? type.startsWith(scope.slice(0, -1)) : scope === type;
}

function treeOf(structure: string[], type: string): PathNode {
  const root: PathNode = { children: new Map() };
  for (const entry of structure) {
    const colon = entry.lastIndexOf(':');
    if (colon >= 0 && !appliesTo(entry.slice(0, colon), type)) continue;
    const [rule = '', kinds] = entry.slice(colon + 1).split('?kind=');
    const [path = '', only] = rule.split('=');
    let node = root;
    for (const key of path.split('.')) {
      const child = node.children.get(key) ?? { children: new Map() };
      node.children.set(key, child);
      node = child;
    }
    node.leaf = { path, only };
    node.kinds = kinds?.split('|');
  }
  return root;
}

function oneWord(text: string | undefined): string | undefined {
  return text !== undefined && ONE_WORD.test(text) ? text : undefined;
}

/** Keeps of each event only what its decoder names as structure, and notes what that was. */
export class Redactor {
  /** Each field that was kept, with its first few values. */
  readonly kept = new Map<string, Set<string>>();
  readonly #trees = new Map<Decoder, Map<string, PathNode>>();

  redact(event: LoggedEvent, decoder: Decoder): LoggedEvent {
    const { origin, at, seq, id, name = '' } = event;
    const bare = { origin, at, seq, data: '' };
    // What we post is an answer or a message, and a reply may quote it. A path may name a folder.
    if (origin === 'sent') return { ...bare, name: /^[A-Z]+(?= |$)/.exec(name)?.[0] };
    if (origin === 'reply') return { ...bare, name: /^(\d{3}|failed)$/.exec(name)?.[0] };
    const frame = { ...bare, id: oneWord(id), name: oneWord(event.name) };
    this.#note('(frame id)', frame.id);
    this.#note('(frame name)', frame.name);
    if (origin === 'reconnect') return { ...frame, data: oneWord(event.data) ?? '' };
    const json = parseJson(readableData(event));
    if (json === undefined) return frame;
    const tree = this.#treeFor(decoder, describeEvent(event, decoder).type);
    return { ...frame, data: JSON.stringify(this.#keep(json, tree) ?? {}) };
  }

  #keep(value: unknown, { children, leaf }: PathNode): unknown {
    if (Array.isArray(value)) {
      const element = children.get('*');
      return element && value.map((each) => this.#keep(each, element) ?? null);
    }
    if (typeof value === 'object' && value !== null) {
      if (children.size === 0) return undefined;
      const entries = Object.entries(value).flatMap(([key, each]) => {
        const child = key === '*' ? undefined : children.get(key);
        const isKept = child && (child.kinds?.includes(asRecord(value).kind) ?? true);
        return isKept ? [[key, this.#keep(each, child)]] : [];
      });
      return Object.fromEntries(entries);
    }
    if (!leaf || (leaf.only && typeof value !== leaf.only)) return undefined;
    const scalar = typeof value === 'string' ? oneWord(value) : value;
    this.#note(leaf.path, scalar);
    return scalar;
  }

  #note(field: string, value: unknown): void {
    if (value === undefined) return;
    const examples = this.kept.get(field) ?? new Set();
    if (examples.size < EXAMPLES) this.kept.set(field, examples.add(String(value)));
  }

  #treeFor(decoder: Decoder, type: string): PathNode {
    const byType = this.#trees.get(decoder) ?? new Map<string, PathNode>();
    const tree = byType.get(type) ?? treeOf(decoder.structure ?? [], type);
    this.#trees.set(decoder, byType.set(type, tree));
    return tree;
  }
}
