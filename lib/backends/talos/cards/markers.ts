import { code, prose } from '@/lib/cards/details';
import { flagWarnings } from '@/lib/cards/warnings';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';
import { unknownFields } from './base';

const COORDINATION = new Map<unknown, string>([
  ['spenta', 'Starting sub-agents without asking is turned off.'],
  ['tetto', 'The limit on sub-agents started without asking has been reached.'],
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
  warning(marker: JsonRecord, action: JsonRecord): string | string[];
}

/** TALOS's reasons for asking, by the field that carries each. Where the kit has a word for one, it is used. */
export const MARKERS: Record<string, Marker> = {
  cancellazioneCritica: {
    fields: ['percorso', 'perche'],
    warning: ({ percorso, perche }) =>
      `${CRITICAL_DELETIONS.get(perche) ?? `May delete something vital${named(perche)}`}: ${asString(percorso) ?? 'an unnamed path'}`,
  },
  segreto: {
    fields: ['percorso', 'classe'],
    warning({ classe, percorso }) {
      const path = asString(percorso) ?? 'An unnamed path';
      if (classe === 'portachiavi') return `Reaches into the system keychain: ${path}`;
      if (classe === 'fuori-workspace-nascosto')
        return `Reads a hidden folder outside the project: ${path}`;
      // Despite the marker's name, this class is an ordinary file.
      return flagWarnings(classe === 'fuori-workspace' ? { outside: path } : { secret: path });
    },
  },
  fuoriDalProgetto: {
    fields: ['verificato', 'cartella', 'chiave'],
    warning: ({ verificato, cartella }) =>
      verificato === true
        ? flagWarnings({ outside: asString(cartella) ?? 'Its folder' })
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
    warning: (_, { percorso }) =>
      asString(percorso)
        ? flagWarnings({ steersAgent: asString(percorso) })
        : 'May change a control file, which steers the agent itself.',
  },
};

export function warningsOf(action: JsonRecord): string[] {
  return Object.entries(MARKERS).flatMap(([field, { warning }]) =>
    action[field] ? warning(asRecord(action[field]), action) : [],
  );
}

/** TALOS's own sentences on why it asks, and the markers' fields that no warning accounts for. */
export function markerDetails(action: JsonRecord): Detail[] {
  const why = (text?: string): Detail[] => prose('Why it asks', text);
  const limit = COORDINATION.get(asRecord(action.coordinazione).motivo);
  const details = Object.entries(MARKERS).flatMap(([name, { fields }]) => {
    const marker = asRecord(action[name]);
    // Without a translation key the sentence is in Italian, and says what our warning does.
    const isEnglish = marker.fraseChiave || name === 'cancellazioneCritica';
    const others = unknownFields(marker, [...fields, 'frase'], `${name}.`);
    return isEnglish ? [...why(stringify(marker.frase)), ...others] : others;
  });
  return [
    ...(limit ? why(limit) : code('Why it asks', action.coordinazione)),
    ...details,
    ...why(action.soloUnaVolta ? 'The session is read-only.' : ''),
  ];
}
