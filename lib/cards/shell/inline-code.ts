// Code in Python, JavaScript, Ruby, Perl and the like is searched for known calls, not parsed.

import { DELETES_MANY, DELETES_TREE, DROPS_DATA, RUNS_DOWNLOAD, SQL_DROP } from './rules';

const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/g;
const COMMENT = /(^|\s)(#|\/\/) .*/g;
/** A call that starts a program, up to its first argument. */
const STARTS_PROGRAM =
  /(\b(system|popen|Popen|exec(File)?(Sync)?|spawn(Sync)?|execa|shell_exec|passthru|run|call|check_(call|output)|getoutput)\s*\(?|do shell script|\$)\s*\[?\s*f?$/;

/** Each danger, and the patterns that must all be in the code, outside its strings. */
const CALLS: [danger: string, ...patterns: RegExp[]][] = [
  [
    DELETES_TREE,
    /\b(rmtree|rm_rf?|remove_(tree|dir|entry\w*)|rimraf|emptyDir|removeSync)(Sync)?\b/,
  ],
  [DELETES_TREE, /\b(rm|rmdir|remove|unlink)(Sync)?\s*\(/, /\brecursive\s*[:=]\s*(true|TRUE|!0|1)/],
  [
    DELETES_MANY,
    /\b(unlink(Sync)?|rmSync|(os|Deno)\.remove|(fs|promises|FileUtils)\.rm(_f)?|File\.delete|file\.remove)\b/,
    /\b([ri]?glob(Sync)?|walk|listdir|scandir|iterdir|read[dD]ir(Sync)?|list\.files)\b|Dir\[|<[^<>]*\*/,
  ],
  [
    DROPS_DATA,
    /\b(drop_(all|database|collection)|dropDatabase|flush(all|db)|(delete|destroy)_all)\b/i,
  ],
  [DROPS_DATA, /\.all\(\)\.delete\(|\bdelete_?many\(\s*(\{\s*\})?\s*\)/i],
  [
    RUNS_DOWNLOAD,
    /(?<![.\w])(exec|eval)\b/,
    /\b(urlopen|requests\.get|fetch|URI\.open|HTTP\.get)\b/,
  ],
];

/** What a program that is spelled out on the command line does: its dangers, and the commands that it runs. */
export function readInlineCode(code: string): { dangers: string[]; commands: string[] } {
  // A module or a callback is named by a string, as in `array_map("unlink", glob("*"))`.
  const bare = code
    .replace(STRING, (text) => (/^.(rimraf|unlink).$/.test(text) ? text : '""'))
    .replace(COMMENT, '');
  const dangers = CALLS.flatMap(([danger, ...patterns]) =>
    patterns.every((pattern) => pattern.test(bare)) ? danger : [],
  );
  const commands: string[] = [];
  let commandEnd = -1;
  for (const { 0: quoted, index } of code.matchAll(STRING)) {
    const text = quoted.replace(/^("""|'''|.)([\s\S]*)\1$/, '$2');
    const before = code.slice(Math.max(0, index - 40), index);
    if (
      /\b(execute\w*|exec|query|run|raw|prepare|text)\w*\s*\(?\s*f?$/.test(before) &&
      SQL_DROP.test(text)
    )
      dangers.push(DROPS_DATA);
    // The strings of a list that follows are the command's arguments.
    if (commandEnd >= 0 && /^[\s,[]{1,20}$/.test(code.slice(commandEnd, index)))
      commands.push(`${commands.pop()} '${text.replaceAll("'", '')}'`);
    else if (STARTS_PROGRAM.test(before) || (quoted[0] === '`' && /^\s*$|[;=]\s*$/.test(before)))
      commands.push(text);
    else continue;
    commandEnd = index + quoted.length;
  }
  return { dangers, commands };
}
