import { forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import type { Command, Pipeline, Script } from './script';

/** The parser reads a substitution again at each level, so its time is length times nesting. */
const MAX_REREAD = 500_000;

/** Estimates that time from the brackets alone, since the parser cannot be stopped. */
export function isSlowToParse(text: string): boolean {
  const isSubstitution: boolean[] = [];
  let [depth, reread] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '(') {
      const opens = /[$<>]/.test(text[index - 1] ?? '');
      isSubstitution.push(opens);
      if (opens) depth++;
    } else if (text[index] === ')' && isSubstitution.pop()) depth--;
    reread += depth;
  }
  return reread > MAX_REREAD;
}

/** Parses Bash and POSIX sh. */
export function parseBash(text: string): Script {
  if (isSlowToParse(text)) return { pipelines: [], hasErrors: true };
  let hasErrors = false;

  function pipelinesIn(parent: SyntaxNode): Pipeline[] {
    if (parent.type === 'Script' && parent.errors?.length) hasErrors = true;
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
    const redirections = redirectionsOf('redirects' in node ? node.redirects : []);
    if (node.type !== 'Command' || !node.name) return { words: [], nested, ...redirections };
    const words = [node.name, ...node.args].map((it) => (it.type === 'Word' ? it.value : it.text));
    return { words, nested, ...redirections };
  }

  const pipelines = pipelinesIn(parse(text));
  return { pipelines, hasErrors };
}

function redirectionsOf(redirects: readonly Redirection[]): Pick<Command, 'stdin' | 'files'> {
  const found: ReturnType<typeof redirectionsOf> = { files: [] };
  for (const redirect of redirects) {
    const text = redirect.type === 'HereDoc' ? redirect.body.text : redirect.target?.value;
    if (redirect.type !== 'Redirect' || text?.startsWith('<(')) found.stdin = text;
    else if (text && !(redirect.operator.endsWith('&') && /^(\d+|-)$/.test(text)))
      found.files?.push({ path: text, mode: redirect.operator.includes('>') ? 'writes' : 'reads' });
  }
  return found;
}
