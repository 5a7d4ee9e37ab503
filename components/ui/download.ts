/** Hands a file to the browser's downloads. */
export function download(name: string, parts: BlobPart[], type = 'application/json'): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function downloadJson(name: string, value: unknown): void {
  download(name, [JSON.stringify(value, null, 2), '\n']);
}
