import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';

const SENSITIVE_PATHS = new Map<unknown, (path: string) => string>([
  ['portachiavi', (path) => `Reaches into the system keychain: ${path}`],
  // Despite the marker's name, this class is an ordinary file.
  ['fuori-workspace', (path) => `Reads outside the project folder: ${path}`],
  ['fuori-workspace-nascosto', (path) => `Reads a hidden folder outside the project: ${path}`],
]);

const named = (value: unknown): string => (asString(value) ? ` (${value})` : '');

/** TALOS's reasons for asking, by the field of the action that carries each. */
const MARKERS: Record<string, (marker: JsonRecord) => string> = {
  segreto({ classe, percorso }) {
    const path = asString(percorso) ?? 'an unnamed path';
    return SENSITIVE_PATHS.get(classe)?.(path) ?? `Touches a file that may hold secrets: ${path}`;
  },
  fuoriDalProgetto: ({ verificato, cartella }) =>
    verificato === true
      ? `Works outside the project folder${named(cartella)}.`
      : 'May work outside the project folder: TALOS could not check where.',
  contenutoSospetto({ fonte, luogo, motivi }) {
    const clues = [fonte, luogo, ...asArray(motivi)].filter(asString).join(', ');
    return `Suspected prompt injection: the agent read text that looks like instructions${named(clues)}.`;
  },
  trifecta: () =>
    'Data could leak: this turn has private data, untrusted content and a way to send data out.',
  wslRoot: ({ distro }) =>
    `Runs as root in WSL${named(distro)}. Allowing it once allows that for the rest of the session.`,
  percorsoDiRete: ({ ospite }) => `Reaches a network share${named(ospite)}.`,
  fileDiControllo: () =>
    'Changes a control file, which steers the agent itself. TALOS does not show the new contents.',
};

export const MARKER_FIELDS = Object.keys(MARKERS);

export function warningsOf(action: JsonRecord): string[] {
  return Object.entries(MARKERS).flatMap(([field, word]) =>
    action[field] ? [word(asRecord(action[field]))] : [],
  );
}
