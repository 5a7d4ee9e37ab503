import { decodeHTMLStrict } from 'entities/decode';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { webUrl } from '@/lib/model/address';
import { marksIn } from '@/lib/model/hidden-characters';

/** Past these, a page would be slow to build the elements, or to lay them out. */
const MAX_ELEMENTS = 10_000;
const MAX_DEPTH = 30;

type Tag =
  | 'a'
  | 'blockquote'
  | 'br'
  | 'code'
  | 'del'
  | 'em'
  | 'h3'
  | 'hr'
  | 'li'
  | 'ol'
  | 'p'
  | 'span'
  | 'strong'
  | 'table'
  | 'tbody'
  | 'td'
  | 'th'
  | 'thead'
  | 'tr'
  | 'ul';

/** Text, or one of a fixed set of elements. Nothing in a source can name a tag or an attribute. */
export type MarkdownNode =
  | string
  | { code: string; language?: string }
  | { tag: Tag; children?: MarkdownNode[]; class?: string; start?: number; href?: string };

/** Undefined if the source is too complex to show formatted. This can take any length of time. */
export function parseMarkdown(source: string): MarkdownNode[] | undefined {
  try {
    const nodes = nodesOf(Lexer.lex(source));
    return elementsIn(nodes, 0) <= MAX_ELEMENTS ? nodes : undefined;
  } catch {
    // It is nested past the call stack.
    return undefined;
  }
}

function elementsIn(nodes: MarkdownNode[], depth: number): number {
  if (depth > MAX_DEPTH) return Number.POSITIVE_INFINITY;
  const sizeOf = (node: MarkdownNode): number =>
    typeof node === 'string'
      ? marksIn(node).length
      : 1 + elementsIn('code' in node ? [node.code] : (node.children ?? []), depth + 1);
  return nodes.reduce((sum, node) => sum + sizeOf(node), 0);
}

function nodesOf(tokens: Token[]): MarkdownNode[] {
  return tokens.flatMap((token) => nodeOf(token as MarkedToken));
}

function nodeOf(token: MarkedToken): MarkdownNode | MarkdownNode[] {
  switch (token.type) {
    case 'space':
      return [];
    case 'heading':
      return {
        tag: 'h3',
        class: token.depth > 1 ? 'minor' : undefined,
        children: nodesOf(token.tokens),
      };
    case 'paragraph':
      return { tag: 'p', children: nodesOf(token.tokens) };
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return { tag: token.type, children: nodesOf(token.tokens) };
    case 'hr':
    case 'br':
      return { tag: token.type };
    case 'list':
      return listOf(token);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return dropsCells(token) ? { code: token.raw } : tableOf(token);
    case 'code':
      // A fence may carry more than a language's name.
      return /^[\w+#-]{0,12}$/.test(token.lang ?? '')
        ? { code: token.text, language: token.lang }
        : { code: token.raw };
    case 'codespan':
      return { tag: 'code', children: [token.text] };
    case 'link':
      return linkOf(token);
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : decodeHTMLStrict(token.text);
    case 'escape':
      return token.text;
    default:
      // Comments and link definitions too: the agent would read them, so the person must see them.
      return token.raw;
  }
}

function listOf({ items, ordered, start }: Tokens.List): MarkdownNode {
  const children = items.map(
    ({ task, tokens }): MarkdownNode => ({
      tag: 'li',
      class: task ? 'task' : undefined,
      children: nodesOf(tokens),
    }),
  );
  return ordered ? { tag: 'ol', start: Number(start), children } : { tag: 'ul', children };
}

/** A link whose text is not its address says where it leads. */
function linkOf({ href, text, title, raw, tokens }: Tokens.Link): MarkdownNode[] {
  const isBare = text === href;
  const url = webUrl(isBare ? href : decodeHTMLStrict(href));
  if (!url || title) return [raw];
  if (isBare) return [{ tag: 'a', href: url.href, children: [text] }];
  return [
    { tag: 'a', href: url.href, children: nodesOf(tokens) },
    { tag: 'span', class: 'muted', children: [` (${url.host})`] },
  ];
}

/** Markdown discards the cells that a row has beyond its header's. */
function dropsCells({ raw, header }: Tokens.Table): boolean {
  const cellsIn = (row: string): number =>
    row
      .trim()
      .replace(/^\||\\\||\|$/g, '')
      .split('|').length;
  return raw.split('\n').some((row) => cellsIn(row) > header.length);
}

function tableOf({ header, rows }: Tokens.Table): MarkdownNode {
  const rowOf = (cells: Tokens.TableCell[], tag: 'th' | 'td'): MarkdownNode => ({
    tag: 'tr',
    children: cells.map(({ tokens }) => ({ tag, children: nodesOf(tokens) })),
  });
  return {
    tag: 'table',
    children: [
      { tag: 'thead', children: [rowOf(header, 'th')] },
      { tag: 'tbody', children: rows.map((cells) => rowOf(cells, 'td')) },
    ],
  };
}
