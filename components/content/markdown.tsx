import { h, type JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { WebLink } from '../ui/web-link';
import type { MarkdownNode } from './markdown/tree';
import { PAGE_CHARACTERS, PagedText } from './paged-text';
import { stoppableWorker } from './stoppable-worker';
import { useColours } from './syntax/use-colours';
import { VisibleText } from './visible-text';
import './markdown/markdown.css';

const parseInWorker = stoppableWorker<string, MarkdownNode[]>('/markdown-worker.js');

/** Shows a text as it is at once, and formatted when that is ready. Markup and images stay text. */
export function Markdown({ source }: { source: string }): JSX.Element {
  const [parsed, setParsed] = useState({ source: '', nodes: [] as MarkdownNode[] });
  useLayoutEffect(() => {
    if (source.length > PAGE_CHARACTERS) return;
    return parseInWorker({
      input: source,
      size: source.length,
      onDone: (nodes) => setParsed({ source, nodes }),
    });
  }, [source]);
  const formatted = useMemo(() => render(parsed.nodes), [parsed]);

  // A message that grows keeps the formatting that it had.
  const isCurrent = source.startsWith(parsed.source);
  const rest = isCurrent ? source.slice(parsed.source.length) : source;
  return (
    <div class="markdown stack" dir="auto">
      {isCurrent && formatted}
      {rest && (
        <div class="unformatted">
          <PagedText text={rest} />
        </div>
      )}
    </div>
  );
}

function FencedCode({ code, language }: { code: string; language?: string }): JSX.Element {
  return (
    <pre class="code">
      <VisibleText code text={code} ranges={useColours(code, language)} />
    </pre>
  );
}

function render(nodes: MarkdownNode[], isCode = false): JSX.Element[] {
  return nodes.map((node, index) => {
    if (typeof node === 'string') return <VisibleText key={index} code={isCode} text={node} />;
    if ('code' in node) return <FencedCode key={index} {...node} />;
    const { tag, href, children = [], ...attributes } = node;
    const content = render(children, tag === 'code');
    if (href)
      return (
        <WebLink key={index} href={href}>
          {content}
        </WebLink>
      );
    return h(tag as string, { key: index, ...attributes }, content);
  });
}
