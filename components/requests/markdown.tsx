import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { webUrl } from '@/lib/model/address';
import { VisibleText } from '../ui/visible-text';
import { WebLink } from '../ui/web-link';

/** The lexer is slow on some inputs, so a longer text is shown as it is. */
const MAX_CHARACTERS = 100_000;

/** Tokens become nodes, never HTML. Markup and images in the source stay text. */
export function Markdown({ source }: { source: string }): JSX.Element {
  const content = useMemo(
    () => (source.length > MAX_CHARACTERS ? codeOf(source) : nodesOf(Lexer.lex(source))),
    [source],
  );
  return (
    <div class="markdown stack" dir="auto">
      {content}
    </div>
  );
}

function codeOf(text: string): JSX.Element {
  return (
    <pre class="code">
      <VisibleText text={text} />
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
      const items = token.items.map((item, index) => <li key={index}>{nodesOf(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return tableOf(token);
    case 'code':
      return codeOf(token.text);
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
          <VisibleText text={token.text} />
        </code>
      );
    case 'link':
      if (!webUrl(token.href)) return <VisibleText text={token.raw} />;
      return <WebLink href={token.href}>{nodesOf(token.tokens)}</WebLink>;
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : <VisibleText text={token.text} />;
    case 'escape':
      return token.text;
    default:
      // Comments and link definitions too: the agent would read them, so the person must see them.
      return <VisibleText text={token.raw} />;
  }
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
