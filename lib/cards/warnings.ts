import { relative } from 'pathe';
import type { Action, Workspace } from './action';
import { isNetworkPath, isOutside, resolvePath } from './paths';
import { holdsSecrets, runsLater, steersAgent } from './sensitive-files';
import { scanCommand } from './shell/scan';

export const OUTSIDE = 'is outside the project.';

const WARNINGS = {
  network: (path: string) => `${path} is on the network. Opening it can send your sign-in there.`,
  outside: (path: string) => `${path} ${OUTSIDE}`,
  wholeProject: (path: string) => `${path} holds the whole project.`,
  secret: (path: string) => `${path} usually holds secrets.`,
  runsLater: (path: string) => `${path} controls what runs later.`,
  steersAgent: (path: string) => `${path} steers an agent.`,
  replaced: (path: string) => `${path} exists, and will be replaced.`,
  skipsHooks: () => 'This skips git’s hooks.',
  amends: () => 'This rewrites the last commit.',
  unsandboxed: () => 'This runs outside the sandbox.',
  widensSandbox: () => 'This widens the sandbox.',
  unattended: () => 'This would run on a schedule, with nobody watching.',
  incomplete: () => 'The agent does not show all that this would do.',
  unreadable: () => 'This request could not be read, so it is shown as it came.',
};

/** The warnings that apply: each with the path that it is about, or with `true` if it needs none. */
export type Flags = Partial<Record<keyof typeof WARNINGS, string | boolean>>;

const PATH_KEY = /^(file_?path|notebook_path|path|source|destination)$/i;
const LOOKUP_TOOL = /^(glob|grep|list|ls)$|(^|_)(read|list|get|search)_/i;
/** Commands write here all the time, and nobody keeps anything here. */
const SCRATCH = /^\/((private\/)?(tmp|var\/folders)|dev)\/./;

interface Access {
  path: string;
  /** `creates` takes the name to be free. */
  mode: 'reads' | 'writes' | 'creates' | 'removes';
  /** Commands often read outside the project, or write a temporary file. Neither is warned of. */
  mayLeave?: boolean;
}

export function flagWarnings(flags: Flags): string[] {
  return Object.entries(WARNINGS).flatMap(([name, warning]) => {
    const flag = flags[name as keyof Flags];
    return flag ? warning(String(flag)) : [];
  });
}

function accessesOf(action: Exclude<Action, { type: 'run' }>): Access[] {
  if (action.type === 'fetch') return [];
  if (action.type === 'read' || action.type === 'write')
    return [{ path: action.path, mode: `${action.type}s` }];
  if (action.type === 'tool') {
    const mode = LOOKUP_TOOL.test(action.name) ? 'reads' : 'writes';
    return Object.entries(action.input ?? {}).flatMap(([key, path]) =>
      PATH_KEY.test(key) && typeof path === 'string' ? { path, mode } : [],
    );
  }
  const isNew = action.type === 'change' ? action.before === null : action.action === 'create';
  const moves: Access[] = action.movedTo ? [{ path: action.movedTo, mode: 'creates' }] : [];
  return [{ path: action.path, mode: isNew ? 'creates' : 'writes' }, ...moves];
}

/** Where a path leads, if a link takes it anywhere but the same place in the project. */
function linkTarget(path: string, { folder = '', disk }: Workspace): string | undefined {
  if (!disk) return undefined;
  const target = disk.realPath(path);
  const given = resolvePath(
    folder,
    path.replace(/^~(?=[\\/]|$)/, () => disk.realPath('~')),
  );
  const unlinked = [given, resolvePath(disk.realPath('.'), relative(folder, given))];
  const found = resolvePath('', target).toLowerCase();
  return unlinked.some((one) => one.toLowerCase() === found) ? undefined : target;
}

function accessWarnings({ path, mode, mayLeave }: Access, workspace: Workspace): string[] {
  if (isNetworkPath(path)) return flagWarnings({ network: path });
  const { folder, disk } = workspace;
  const target = linkTarget(path, workspace);
  const root = disk?.realPath('.') ?? folder;
  const real = disk?.realPath(path) ?? resolvePath(folder ?? '', path);
  const named = (test: (path: string) => boolean): string | undefined =>
    [target, path].find((one) => one && test(resolvePath(folder ?? '', one)));
  const warnings = flagWarnings({
    network: target && isNetworkPath(target) && target,
    outside: !mayLeave && isOutside(root, disk ? real : path) && (target ?? path),
    wholeProject: mode === 'removes' && (root ? !isOutside(real, root) : real === '.') && path,
    secret: named(holdsSecrets),
    runsLater: mode !== 'reads' && named(runsLater),
    steersAgent: mode !== 'reads' && named(steersAgent),
    replaced: mode === 'creates' && disk?.exists(path) && path,
  });
  const showsLink = target && (warnings.length > 0 || !mayLeave);
  return showsLink ? [`${path} leads to ${target}.`, ...warnings] : warnings;
}

export function actionWarnings(action: Action, workspace: Workspace): string[] {
  if (action.type !== 'run')
    return accessesOf(action).flatMap((access) => accessWarnings(access, workspace));
  const { files, cautions } = scanCommand(action.command);
  const from = action.folder === workspace.folder ? undefined : action.folder;
  const accesses = files.map(({ path: named, mode }): Access => {
    const path = from && !isNetworkPath(named) ? resolvePath(from, named) : named;
    return { path, mode, mayLeave: mode === 'reads' || SCRATCH.test(path) };
  });
  if (from) accesses.unshift({ path: from, mode: 'reads' });
  return [
    ...accesses.flatMap((access) => accessWarnings(access, workspace)),
    ...[...cautions].flatMap((caution) => flagWarnings({ [caution]: true })),
  ];
}
