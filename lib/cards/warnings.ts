import { relative } from 'pathe';
import type { Action, Workspace } from './action';
import { isNetworkPath, isOutside, resolvePath } from './paths';
import { holdsSecrets, runsLater, steersAgent } from './sensitive-files';

const WARNINGS = {
  network: (path: string) => `${path} is on the network. Opening it can send your sign-in there.`,
  outside: (path: string) => `${path} is outside the project.`,
  secret: (path: string) => `${path} usually holds secrets.`,
  runsLater: (path: string) => `${path} controls what runs later.`,
  steersAgent: (path: string) => `${path} steers an agent.`,
  replaced: (path: string) => `${path} exists, and will be replaced.`,
  unsandboxed: () => 'This runs outside the sandbox.',
  widensSandbox: () => 'This widens the sandbox.',
  unattended: () => 'This would run on a schedule, with nobody watching.',
  incomplete: () => 'The agent does not show all that this would do.',
};

/** The warnings that apply: each with the path that it is about, or with `true` if it needs none. */
export type Flags = Partial<Record<keyof typeof WARNINGS, string | boolean>>;

const PATH_KEY = /^(file_?path|notebook_path|path|source|destination)$/i;
const LOOKUP_TOOL = /^(glob|grep|list|ls)$|(^|_)(read|list|get|search)_/i;

interface Access {
  path: string;
  /** `creates` takes the name to be free. */
  mode: 'reads' | 'writes' | 'creates';
}

export function flagWarnings(flags: Flags): string[] {
  return Object.entries(WARNINGS).flatMap(([name, warning]) => {
    const flag = flags[name as keyof Flags];
    return flag ? warning(String(flag)) : [];
  });
}

function accessesOf(action: Action): Access[] {
  switch (action.type) {
    case 'fetch':
      return [];
    case 'run':
      return action.folder ? [{ path: action.folder, mode: 'reads' }] : [];
    case 'read':
    case 'write':
      return [{ path: action.path, mode: `${action.type}s` }];
    case 'tool': {
      const mode = LOOKUP_TOOL.test(action.name) ? 'reads' : 'writes';
      return Object.entries(action.input ?? {}).flatMap(([key, path]) =>
        PATH_KEY.test(key) && typeof path === 'string' ? { path, mode } : [],
      );
    }
    default: {
      const isNew = action.type === 'change' ? action.before === null : action.action === 'create';
      const moves: Access[] = action.movedTo ? [{ path: action.movedTo, mode: 'creates' }] : [];
      return [{ path: action.path, mode: isNew ? 'creates' : 'writes' }, ...moves];
    }
  }
}

/** Where a path leads, if a link takes it anywhere but the same place in the project. */
function linkTarget(path: string, { folder = '', disk }: Workspace): string | undefined {
  if (!disk) return undefined;
  const [target, given] = [
    disk.realPath(path),
    resolvePath(folder, path.replace(/^~(?=\/|$)/, disk.realPath('~'))),
  ];
  const unlinked = [given, resolvePath(disk.realPath('.'), relative(folder, given))];
  const found = resolvePath('', target).toLowerCase();
  return unlinked.some((one) => one.toLowerCase() === found) ? undefined : target;
}

function accessWarnings({ path, mode }: Access, workspace: Workspace): string[] {
  if (isNetworkPath(path)) return flagWarnings({ network: path });
  const { folder, disk } = workspace;
  const target = linkTarget(path, workspace);
  const isOut = disk ? isOutside(disk.realPath('.'), disk.realPath(path)) : isOutside(folder, path);
  const named = (test: (path: string) => boolean): string | undefined =>
    [target, path].find((one) => one && test(resolvePath(folder ?? '', one)));
  const flags = {
    network: target && isNetworkPath(target) && target,
    outside: isOut && (target ?? path),
    secret: named(holdsSecrets),
    runsLater: mode !== 'reads' && named(runsLater),
    steersAgent: mode !== 'reads' && named(steersAgent),
    replaced: mode === 'creates' && disk?.exists(path) && path,
  };
  return [...(target ? [`${path} leads to ${target}.`] : []), ...flagWarnings(flags)];
}

export function actionWarnings(action: Action, workspace: Workspace): string[] {
  return accessesOf(action).flatMap((access) => accessWarnings(access, workspace));
}
