import { forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import type { Command, Pipeline, Script } from './script';

/** The parser reads a substitution again at each level, so its time grows with their nesting. */
const MAX_DEPTH = 80;

/** Parses Bash and POSIX sh. */
export function parseBash(text: string): Script {
  let hasErrors = false;

  function pipelinesIn(parent: SyntaxNode, depth: number): Pipeline[] {
    if (depth > MAX_DEPTH || (parent.type === 'Script' && parent.errors?.length)) hasErrors = true;
    if (depth > MAX_DEPTH) return [];
    const found: Pipeline[][] = [];
    forEachChild(parent, (node) => {
      if (node.type === 'Pipeline') found.push([node.commands.map((it) => commandOf(it, depth))]);
      else if (node.type === 'Command') found.push([[commandOf(node, depth)]]);
      else found.push(pipelinesIn(node, depth + 1));
    });
    return found.flat();
  }

  function commandOf(node: SyntaxNode, depth: number): Command {
    const nested = pipelinesIn(node, depth + 1);
    if (node.type !== 'Command' || !node.name) return { words: [], nested };
    const words = [node.name, ...node.args].map((it) => (it.type === 'Word' ? it.value : it.text));
    return { words, nested, ...redirectionsOf(node.redirects) };
  }

  const pipelines = pipelinesIn(parse(text), 0);
  return { pipelines, hasErrors };
}

function redirectionsOf(redirects: readonly Redirection[]): Pick<Command, 'stdin' | 'outputFile'> {
  const found: ReturnType<typeof redirectionsOf> = {};
  for (const redirect of redirects) {
    const text = redirect.type === 'HereDoc' ? redirect.body.text : redirect.target?.value;
    if (redirect.type !== 'Redirect' || text?.startsWith('<(')) found.stdin = text;
    else if (redirect.operator === '>' && !redirect.descriptor) found.outputFile = text;
  }
  return found;
}
