/** `*` is any text and `?` any character. Not a regular expression: a model writes the pattern. */
function fits(text: string, pattern: string): boolean {
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (pattern[next] === '*') [star, resume] = [next++, at];
    else if (pattern[next] === '?' || pattern[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star < 0) return false;
    else [at, next] = [++resume, star + 1];
  }
  return /^\**$/.test(pattern.slice(next));
}

/** As OpenCode matches a saved rule, where `git status *` also covers a bare `git status`. */
export function matchesRule(subject: string, rule: string): boolean {
  const [text, pattern] = [subject.replaceAll('\\', '/'), rule.replaceAll('\\', '/')];
  return fits(text, pattern) || (pattern.endsWith(' *') && fits(text, pattern.slice(0, -2)));
}
