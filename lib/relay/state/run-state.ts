import { join } from 'node:path';
import * as v from 'valibot';
import { readJson, writeJson } from './files';
import { STATE_FOLDER } from './paths';

const FILE = join(STATE_FOLDER, 'relay.json');

const RunStateSchema = v.object({
  version: v.literal(1),
  /** Identifies the build that runs. */
  build: v.string(),
  pid: v.number(),
  port: v.number(),
  /** The agents' profiles that it watches. */
  profiles: v.optional(v.array(v.string()), []),
  /** The ids of the browsers that listen now. */
  connected: v.array(v.string()),
  /** The system refuses it a file watch. */
  isPolling: v.optional(v.boolean()),
  /** By agent id. */
  agents: v.record(v.string(), v.string()),
});

/** What the last relay said of itself. It outlives the relay, so that the next one takes its port. */
export type RunState = v.InferOutput<typeof RunStateSchema>;

export function readRunState(): RunState | undefined {
  return readJson(FILE, RunStateSchema);
}

export function writeRunState(state: Omit<RunState, 'version'>): void {
  writeJson(FILE, { version: 1, ...state });
}
