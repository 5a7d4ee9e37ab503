/** Folds case and accents, so that "equipe" finds "Équipe". */
export function searchable(texts: (string | undefined)[]): string {
  return texts
    .join(' ')
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

/** A test for whether a `searchable` text holds every word of the query. */
export function matcher(query: string): (text: string) => boolean {
  const words = searchable([query]).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}
