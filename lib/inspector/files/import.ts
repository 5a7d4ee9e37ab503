import type { Decoders } from '../events/decoders';
import { TimeSlices } from '../time-slices';
import { captureReader } from './capture-reader';
import { Collector, type Imported, type Reader } from './collector';
import { describeBadLine, type Entry } from './entry';
import { exportReader } from './export-reader';
import { readEntries } from './formats';
import { checkLimits } from './limits';
import { recordReader } from './record-reader';

/** The kind of file is told from this many, and a file without an event among them is refused. */
const SAMPLE_ENTRIES = 2_000;

function readSample(sample: Entry[], into: Collector): Reader {
  const known = exportReader(sample, into) ?? recordReader(sample, into);
  const reader = known ?? captureReader(sample, into);
  for (const entry of sample) reader(entry);
  if (into.events > 0) return reader;
  const [bad] = into.badLines;
  const advice =
    'Give an export, an agent’s transcript, a stream, an array of events, or one event on each line.';
  const parts = ['It holds no events.', bad && describeBadLine(bad), bad && !known && advice];
  throw new Error(parts.filter(Boolean).join(' '));
}

/** Rejects with a sentence that names the cause if nothing can be loaded. */
export async function importEvents(file: File, decoders: Decoders): Promise<Imported> {
  checkLimits(0, file.size);
  const collector = new Collector(file.name, decoders);
  const slices = new TimeSlices();
  const sample: Entry[] = [];
  let reader: Reader | undefined;
  for await (const batch of await readEntries(file)) {
    for (const entry of batch) {
      if (reader) reader(entry);
      else if (sample.push(entry) === SAMPLE_ENTRIES) reader = readSample(sample, collector);
      if (slices.isSpent) await slices.next();
    }
  }
  if (!reader) readSample(sample, collector);
  return collector.result();
}
