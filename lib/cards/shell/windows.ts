import type { Command, Pipeline, Script } from './script';

const VERBS =
  'Add|Clear|Copy|ForEach|Format|Get|Import|Invoke|Move|New|Out|Remove|Select|Set|Start|Stop|Test|Where|Write';

/** Spellings that a POSIX shell has no use for. */
const WINDOWS_SYNTAX = new RegExp(
  [
    String.raw`(?:^|[;|&({=])[ \t]*(?:${VERBS})-[a-z]+(?![\w./=-])`,
    String.raw`(?:^|[;|&({])[ \t]*@?(?:iex|iwr|irm|gci|del|erase|rd|foreach|%|if (?:not )?exist|for /[dfr])[\s(/{]`,
    String.raw`(?:^|\s)(?:[a-z]:|\.\.?)\\`,
    String.raw`\$env:|^[ \t]*(?:&|\$\w+ *=)|\]::|\s-Recurse\b`,
  ].join('|'),
  'im',
);

const QUOTED = String.raw`@'\r?\n[^]*?(?:\n'@|$)|@"\r?\n[^]*?(?:\n"@|$)|'[^']*'|"(?:\x60[^]|[^"\x60])*"`;
const QUOTED_OR_ESCAPE = new RegExp(String.raw`${QUOTED}|[\x60^][^]`, 'g');
const TOKEN = new RegExp(
  [
    '(?<comment><#[^]*?(?:#>|$)|#.*)',
    String.raw`(?<space>[^\S\n]+|[\x60^]\r?\n)`,
    '(?<open>[$@]?[({])',
    '(?<close>[)}])',
    String.raw`(?<operator>&&|\|\||[;&\n]|\|\s*)`,
    String.raw`(?<word>(?:${QUOTED}|[\x60^][^\r\n]|>&|[^\s;&|(){}'"\x60^])+)`,
    '(?<stray>[^])',
  ].join('|'),
  'g',
);

export interface Token {
  kind: 'comment' | 'space' | 'open' | 'close' | 'operator' | 'word' | 'stray';
  text: string;
  start: number;
}

/** No agent says which shell it uses, so the command's own spelling has to tell. */
export function looksLikeWindows(text: string): boolean {
  const [beforeHereDocument = ''] = text.split('<<', 1);
  // Of a quoted string, only a drive at its start counts.
  const unquoted = beforeHereDocument.replace(
    /'[^']*'|"[^"]*"/g,
    (string) => /^.([a-z]:\\)/i.exec(string)?.[1] ?? '""',
  );
  return WINDOWS_SYNTAX.test(unquoted);
}

export function windowsTokens(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: text, index, groups = {} }) => ({
    kind: Object.keys(groups).find((name) => groups[name]) as Token['kind'],
    text,
    start: index,
  }));
}

function unquote(word: string): string {
  return word.replace(QUOTED_OR_ESCAPE, (part) => {
    if (part.startsWith('@')) return part.slice(2, -2);
    return /^['"]/.test(part) ? part.slice(1, -1) : part.slice(1);
  });
}

/** cmd needs no space before a switch, and PowerShell prints a string that stands alone. */
function wordsOf(word: string, isFirst: boolean): string[] {
  if (/^(rd|rmdir|del|erase)?(\/[a-z])+$/i.test(word)) return word.split(/(?=\/)/);
  const isString = isFirst && /^@?['"]/.test(word) && !/\.exe"$/i.test(word);
  return isString ? ['echo', unquote(word)] : [unquote(word)];
}

function interpolatedIn(word: string): Pipeline[] {
  const found = word.startsWith('"') ? word.match(/(?<=\$\()[^()]+(?=\))/g) : [];
  return found?.flatMap((inner) => parseWindows(inner).pipelines) ?? [];
}

/** Reads what PowerShell and cmd have in common: words, quotes, brackets, pipes and separators. */
export function parseWindows(text: string): Script {
  const tokens = windowsTokens(text).values();
  let hasErrors = false;

  function readBlock(isNested: boolean): Pipeline[] {
    let command: Command = { words: [], nested: [] };
    const pipelines = [[command]];
    /** After the call operator, a value names a program. Without it, it is only a value. */
    let isCall = false;
    let isValue = false;
    for (let token = tokens.next().value; token; token = tokens.next().value) {
      const { kind, text } = token;
      const isFirst = command.words.length === 0 && !isValue;
      if (kind === 'close' && isNested) return pipelines;
      if (kind === 'close' || kind === 'stray') hasErrors = true;
      if (kind === 'operator') {
        isCall = text === '&' && isFirst;
        isValue = false;
        command = { words: [], nested: [] };
        if (text.trim() === '|') pipelines.at(-1)?.push(command);
        else pipelines.push([command]);
      } else if (kind === 'open') {
        command.nested.push(...readBlock(true));
        if (isFirst && !(isCall && text.endsWith('('))) isValue = true;
        else if (!isValue) command.words.push('$(…)');
      } else if (kind === 'word') {
        if (isFirst && !isCall && /^[$[]/.test(text)) isValue = true;
        const target = command.words.at(-1)?.endsWith('>')
          ? text
          : /^[^'"]*>([^&>].*)/.exec(text)?.[1];
        if (target)
          command.files = [...(command.files ?? []), { path: unquote(target), mode: 'writes' }];
        if (!isValue) command.words.push(...wordsOf(text, isFirst && !isCall));
        // What is assigned may be a command's output.
        else if (text.endsWith('=')) isValue = false;
        command.nested.push(...interpolatedIn(text));
      }
    }
    hasErrors ||= isNested;
    return pipelines;
  }

  const pipelines = readBlock(false);
  return { pipelines, hasErrors };
}
