import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { webUrl } from '@/lib/model/address';
import { WebLink } from '../ui/web-link';
import { VisibleText } from './visible-text';

const MAX_CHARACTERS = 100_000;
/** The lexer's time grows with a block's length times its marks. This much takes under half a second. */
const MAX_EFFORT = 1e7;

/** A text that would stall the lexer or overflow its stack is shown as it is. */
function contentOf(source: string): ComponentChildren {
  if (source.length > MAX_CHARACTERS) return codeOf(source);
  const blocks = source.split(/\n\n|\n(?=- |1\. |\|)/);
  const effort = blocks.reduce(
    (sum, block) => sum + block.length * block.split(/[*_~[<>]/).length,
    0,
  );
  try {
    return effort > MAX_EFFORT ? codeOf(source) : nodesOf(Lexer.lex(source));
  } catch {
    return codeOf(source);
  }
}

/** Tokens become nodes, never HTML. Markup and images in the source stay text. */
export function Markdown({ source }: { source: string }): JSX.Element {
  const content = useMemo(() => contentOf(source), [source]);
  return (
    <div class="markdown stack" dir="auto">
      {content}
    </div>
  );
}

function codeOf(text: string): JSX.Element {
  return (
    <pre class="code">
      <VisibleText code text={text} />
    </pre>
  );
}

function nodesOf(tokens: Token[]): ComponentChildren {
  return tokens.map((token) => nodeOf(token as MarkedToken));
}

function nodeOf(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return null;
    case 'heading':
      return <h3 class={token.depth > 1 ? 'minor' : undefined}>{nodesOf(token.tokens)}</h3>;
    case 'paragraph':
      return <p>{nodesOf(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{nodesOf(token.tokens)}</blockquote>;
    case 'list': {
      const items = token.items.map((item, index) => (
        <li key={index} class={item.task ? 'task' : undefined}>
          {nodesOf(item.tokens)}
        </li>
      ));
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return dropsCells(token) ? codeOf(token.raw) : tableOf(token);
    case 'code':
      // A fence may carry more than a language's name.
      return codeOf(/^[\w+#-]{0,12}$/.test(token.lang ?? '') ? token.text : token.raw);
    case 'hr':
      return <hr />;
    case 'br':
      return <br />;
    case 'strong':
      return <strong>{nodesOf(token.tokens)}</strong>;
    case 'em':
      return <em>{nodesOf(token.tokens)}</em>;
    case 'del':
      return <del>{nodesOf(token.tokens)}</del>;
    case 'codespan':
      return (
        <code>
          <VisibleText code text={token.text} />
        </code>
      );
    case 'link': {
      const host = webUrl(token.href)?.host;
      if (!host || token.title) return <VisibleText text={token.raw} />;
      return (
        <>
          <WebLink href={token.href}>{nodesOf(token.tokens)}</WebLink>
          {token.text !== token.href && <span class="muted"> ({host})</span>}
        </>
      );
    }
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : <VisibleText text={token.text} />;
    case 'escape':
      return token.text;
    default:
      // Comments and link definitions too: the agent would read them, so the person must see them.
      return <VisibleText text={token.raw} />;
  }
}

/** Markdown discards the cells that a row has beyond its header's. */
function dropsCells({ raw, header }: Tokens.Table): boolean {
  return raw.split('\n').some(
    (row) =>
      row
        .trim()
        .replace(/^\||\\\||\|$/g, '')
        .split('|').length > header.length,
  );
}

function tableOf({ header, rows }: Tokens.Table): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          {header.map((cell, column) => (
            <th key={column}>{nodesOf(cell.tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{nodesOf(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
