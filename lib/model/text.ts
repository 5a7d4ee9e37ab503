const UNTIDY_SPACE = /[^\S ]| {2}|^ | $/;

/** One line of at most `max` characters, ending in an ellipsis if it was cut. */
export function oneLine(text: string, max = 120): string {
  if (text.length <= max && !UNTIDY_SPACE.test(text)) return text;
  // Cut first: the text may be megabytes long.
  const head = text.slice(0, max * 4);
  const line = head.replace(/\s+/g, ' ').trim();
  if (line.length <= max && head.length === text.length) return line;
  return `${line
    .slice(0, max - 1)
    .toWellFormed()
    .replace(/\uFFFD$/, '')}…`;
}

/** The last `max` characters, starting with an ellipsis if it was cut. */
export function tail(text: string, max = 600): string {
  if (text.length <= max) return text;
  return `…${text.slice(1 - max).replace(/^[\uDC00-\uDFFF]/, '')}`;
}

/** A whole number with thousands separators. A small one needs no locale data, which is slow to load. */
export function wholeNumber(amount: number): string {
  return amount < 1_000 ? String(amount) : amount.toLocaleString('en');
}

export function count(amount: number, noun: string): string {
  return `${wholeNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** A span of time as people say it: "45 s", "12 min", "3 h", "2 d". */
export function roughDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 172_800) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} d`;
}

/** Reads JSON that a server may have got wrong. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
