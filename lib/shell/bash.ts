import { forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import type { Command, Pipeline, Script } from './script';

/** The parser reads a substitution again at each level of nesting. This bounds the total. */
const MAX_CHARACTERS_READ = 100_000;

/** Parses Bash and POSIX sh. */
export function parseBash(text: string): Script {
  let hasErrors = false;
  let charactersRead = 0;

  function pipelinesIn(parent: SyntaxNode): Pipeline[] {
    if (parent.type === 'Script') {
      charactersRead += parent.end - parent.pos;
      const isOverLimit = charactersRead > MAX_CHARACTERS_READ;
      if (isOverLimit || parent.errors?.length) hasErrors = true;
      if (isOverLimit) return [];
    }
    const found: Pipeline[][] = [];
    forEachChild(parent, (node) => {
      if (node.type === 'Pipeline') found.push([node.commands.map((it) => commandOf(it))]);
      else if (node.type === 'Command') found.push([[commandOf(node)]]);
      else found.push(pipelinesIn(node));
    });
    return found.flat();
  }

  function commandOf(node: SyntaxNode): Command {
    const nested = pipelinesIn(node);
    if (node.type !== 'Command' || !node.name) return { words: [], nested };
    const words = [node.name, ...node.args].map((it) => (it.type === 'Word' ? it.value : it.text));
    return { words, nested, ...redirectionsOf(node.redirects) };
  }

  const pipelines = pipelinesIn(parse(text));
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
