function codeOf(unit: string): string {
  return unit.charCodeAt(0).toString(16).padStart(4, '0');
}

/** A character as it is, or as JSON may escape it, also in JSON that is inside a JSON string. */
function spellings(unit: string): string {
  if (/[\w ]/.test(unit)) return unit;
  const plain = `\\u${codeOf(unit)}`;
  const codes = new Set([unit, unit.toLowerCase(), unit.toUpperCase()].map(codeOf));
  const escaped = unit === '\\' ? '\\\\{2,4}|' : '"/'.includes(unit) ? `\\\\{1,3}${plain}|` : '';
  return `(?:${escaped}${plain}|\\\\{1,2}u(?:${[...codes].join('|')}))`;
}

/** Finds a text whatever its case, also where JSON has escaped it: `C:\work` is `C:\\work` there. */
export function textPattern(text: string): RegExp {
  return new RegExp(text.split('').map(spellings).join(''), 'i');
}
