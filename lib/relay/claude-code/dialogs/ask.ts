import { join } from 'node:path';
import * as v from 'valibot';
import { readJson } from '../../state/files';
import { mayHideDialog } from '../hook-events';
import type { HookMessage } from '../hook-message';
import { type Ask, FLICKER_MS } from './dialog';

/** Long enough for a script in an interpreter to start, and to decide. */
const OWN_HOOK_MS = 1_500;

const WithOwnHookSchema = v.object({
  hooks: v.object({ PermissionRequest: v.pipe(v.array(v.unknown()), v.nonEmpty()) }),
});

function hasOwnHook(profile: string, project: string): boolean {
  const inProject = ['settings.json', 'settings.local.json'].map((name) => `.claude/${name}`);
  return [join(profile, 'settings.json'), ...inProject.map((file) => join(project, file))].some(
    (file) => readJson(file, WithOwnHookSchema),
  );
}

/** `startedAt` is the hook's start on the monotonic clock. */
export function askOf(message: HookMessage, project: string, startedAt: number): Ask {
  const { input, isAttended, profile } = message;
  const isForm = input.hook_event_name === 'Elicitation';
  const delay = !isForm && hasOwnHook(profile, project) ? OWN_HOOK_MS : FLICKER_MS;
  const shownIfTool = mayHideDialog(input, isAttended) ? 'either' : 'beside-hook';
  return {
    ...{ startedAt, confirmAt: startedAt + delay, isAttended },
    shown: isForm ? 'after-hook' : shownIfTool,
  };
}
