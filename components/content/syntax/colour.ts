import { common, createLowlight } from 'lowlight';
import type { StyledRange } from '../ranges';

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

export interface ColourJob {
  /** A language's name, or a file's extension. */
  language: string;
  /** Stretches of code that are read apart from each other, each as its lines. */
  blocks: string[][];
}

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ['vue', 'svelte', 'astro'], json: ['ipynb'], ini: ['env', 'cfg'] });

/** Our few colours, by the scopes of highlight.js that take them. */
const SCOPES = {
  operator: 'keyword name doctag selector-tag',
  string: 'string regexp addition',
  comment: 'comment quote meta',
  program: 'title section selector-class selector-id',
  option: 'attr attribute built_in type',
  variable: 'number literal variable template-variable symbol bullet deletion',
  // An expression within a string.
  plain: 'subst',
};
const STYLES = new Map<unknown, string>(
  Object.entries(SCOPES).flatMap(([style, scopes]) =>
    scopes.split(' ').map((scope) => [`hljs-${scope}`, `syntax-${style}`]),
  ),
);

function colourLines(language: string, lines: string[]): StyledRange[][] {
  const coloured: StyledRange[][] = [[]];
  let column = 0;
  function visit(node: Node, style?: string): void {
    if (node.type === 'element') {
      const own = STYLES.get([node.properties.className].flat()[0]);
      for (const child of node.children) visit(child, own ?? style);
    }
    if (node.type !== 'text') return;
    node.value.split('\n').forEach(({ length }, index) => {
      if (index > 0) {
        coloured.push([]);
        column = 0;
      }
      if (style && length > 0)
        coloured.at(-1)?.push({ start: column, end: column + length, style });
      column += length;
    });
  }
  for (const node of lowlight.highlight(language, lines.join('\n')).children) visit(node);
  return coloured;
}

/** The colours of each line of each block. Nothing for an unknown language. */
export function colour({ language, blocks }: ColourJob): StyledRange[][][] | undefined {
  if (!lowlight.registered(language)) return undefined;
  return blocks.map((lines) => colourLines(language, lines));
}
