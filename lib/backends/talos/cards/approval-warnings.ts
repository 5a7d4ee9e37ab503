import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';

const SENSITIVE_PATHS = new Map<unknown, string>([
  ['portachiavi', 'Reaches into the system keychain'],
  // Despite the marker's name, this class is an ordinary file.
  ['fuori-workspace', 'Reads outside the project folder'],
  ['fuori-workspace-nascosto', 'Reads a hidden folder outside the project'],
]);

const CRITICAL_DELETIONS = new Map<unknown, string>([
  ['casa', 'May delete your home folder'],
  ['progetto', 'May delete the whole project'],
  ['sostituzione', 'Deletes a path that is known only once the command runs'],
  ['troppo-complesso', 'Is too complex for TALOS to check, and may delete something vital'],
]);

const named = (value: unknown): string => (asString(value) ? ` (${value})` : '');

interface Marker {
  /** The fields that the warning accounts for. The card shows any others as they came. */
  fields: string[];
  warning(marker: JsonRecord, action: JsonRecord): string;
}

/** TALOS's reasons for asking, by the field of the action that carries each. */
export const MARKERS: Record<string, Marker> = {
  cancellazioneCritica: {
    fields: ['percorso', 'perche'],
    warning: ({ percorso, perche }) =>
      `${CRITICAL_DELETIONS.get(perche) ?? `May delete something vital${named(perche)}`}: ${asString(percorso) ?? 'an unnamed path'}`,
  },
  segreto: {
    fields: ['percorso', 'classe'],
    warning: ({ classe, percorso }) =>
      `${SENSITIVE_PATHS.get(classe) ?? 'Touches a file that may hold secrets'}: ${asString(percorso) ?? 'an unnamed path'}`,
  },
  fuoriDalProgetto: {
    fields: ['verificato', 'cartella', 'chiave'],
    warning: ({ verificato, cartella }) =>
      verificato === true
        ? `Works outside the project folder${named(cartella)}.`
        : 'May work outside the project folder: TALOS could not check where.',
  },
  contenutoSospetto: {
    fields: ['fonte', 'luogo', 'motivi'],
    warning({ fonte, luogo, motivi }) {
      const clues = [fonte, luogo, ...asArray(motivi)].filter(asString).join(', ');
      return `Suspected prompt injection: the agent read text that looks like instructions${named(clues)}.`;
    },
  },
  trifecta: {
    fields: [],
    warning: () =>
      'Data could leak: this turn has private data, untrusted content and a way to send data out.',
  },
  wslRoot: {
    fields: ['distro', 'utente'],
    warning: ({ distro }) => `Runs as root in WSL${named(distro)}.`,
  },
  percorsoDiRete: {
    fields: ['ospite', 'ambito'],
    warning: ({ ospite }) => `Reaches a network share${named(ospite)}.`,
  },
  fileDiControllo: {
    fields: [],
    warning: (_, { comando, contenutoProposto }) =>
      `${comando ? 'May change' : 'Changes'} a control file, which steers the agent itself.${contenutoProposto === undefined ? ' TALOS does not show the new contents.' : ''}`,
  },
};

export function warningsOf(action: JsonRecord): string[] {
  return Object.entries(MARKERS).flatMap(([field, { warning }]) =>
    action[field] ? [warning(asRecord(action[field]), action)] : [],
  );
}
