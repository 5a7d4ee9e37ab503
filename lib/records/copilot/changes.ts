import type { FileChange } from '@/lib/model/request';

const NAMES = /\n--- a\/(.+)\n\+\+\+ b\/(.+)\n/;
const NO_FILE = 'dev/null';

/** A header is `a/` and an absolute path, less its first slash. */
function pathOf(name: string): string {
  return /^[a-z]:/i.test(name) ? name : `/${name}`;
}

/** Copilot often counts what follows a file's last newline as one more line. */
function wholeText(hunk: string): string {
  const lines = hunk.split('\n').filter((line) => /^[+-]/.test(line));
  if (lines.at(-1)?.length === 1) lines.pop();
  return lines.map((line) => `${line.slice(1)}\n`).join('');
}

/** The files of one of Copilot's diffs, which are in Git's style. */
export function changesIn(diff: string): FileChange[] {
  return diff.split('\ndiff --git ').flatMap((part): FileChange[] => {
    const names = NAMES.exec(part);
    if (!names) return [];
    const [header, from = '', to = ''] = names;
    const hunks = part.slice(names.index + header.length).replace(/\n+$/, '\n');
    if (from === NO_FILE)
      return [{ type: 'change', path: pathOf(to), before: null, after: wholeText(hunks) }];
    const path = pathOf(from);
    if (to === NO_FILE)
      return [{ type: 'change', path, action: 'delete', before: wholeText(hunks), after: '' }];
    return [{ type: 'patch', path, patch: hunks, movedTo: to === from ? undefined : pathOf(to) }];
  });
}
