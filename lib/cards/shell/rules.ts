import type { PipeData } from './script';
import { wordsAfter } from './words';

export const DELETES_TREE = 'Deletes recursively';
export const DELETES_MANY = 'Deletes by wildcard';
export const DROPS_DATA = 'Drops data';
export const RUNS_DOWNLOAD = 'Runs a download';

interface Rule {
  /** The program and its subcommands, as `wordsAfter` takes them. */
  run: string;
  /** One of the arguments must match. */
  with?: RegExp;
  /** None of the arguments may match. */
  unless?: RegExp;
  when?(args: string[], stdin: PipeData): boolean;
}

const DRY_RUN = /^(--dry-?run(=(client|server|true))?|--help|-whatif)$/i;
const DRY_RUN_OR_N = /^(--dry-run|--help|-[a-z]{0,4}n[a-z]{0,4})$/i;
const FORCE = /^(-[a-z]{0,4}f[a-z]{0,4}|--force)$/i;
/** `-rf`, `--recursive` and PowerShell's `-Recurse`, with their abbreviations, but not `-Force`. */
const RECURSIVE = /^(-(?=.*r)[dfiprvwx]+|--?re(c(u(r(s(e|i|ive?)?)?)?)?)?(:\$true)?)$/i;
/** Only its look tells a path from a branch. `2.x` is a branch. */
const PATH = /\.[a-wyz][a-z]{0,4}$|\/$|^[.:]|\*|^src(\/|$)|^(Make|Docker|Gem)file$/;
const BRANCH =
  /^(origin|upstream|(bug|hot)?fix|feat(ure)?|chore|refactor|release|dependabot|renovate)\/./;
/** Files that a build or a run makes anew. */
const LEFTOVERS = /\.(log|tmp|temp|pyc|o|obj|class|bak|orig|rej|swp|pid|tsbuildinfo)$|^\/tmp\/\w/;
const REMOVE = 'rm|grm|remove-item|ri|del|erase|rd|rmdir';
const SQL_CLIENTS =
  'psql|pgcli|mysql|mariadb|sqlite|sqlite3|duckdb|sqlcmd|invoke-sqlcmd|sqlplus|clickhouse|clickhouse-client|cockroach|cqlsh|bq|snowsql|turso|wrangler';
export const SQL_DROP =
  /\b(drop\s+(table|database|schema|keyspace|column|owned)|truncate\s+[\w"`[]|delete\s+from)/i;

/** Looks in a client's arguments and input, but not in the string literals of the query. */
function queryMatches(pattern: RegExp): Rule['when'] {
  return (args, { text = '' }) =>
    [...args, text].some((query) => pattern.test(query.replace(/'[^']*'/g, "''")));
}

/** Whether `git checkout` is given files to overwrite, rather than a branch to go to. */
function namesFiles(args: string[]): boolean {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  return operands.length > 1 || operands.some((one) => PATH.test(one) && !BRANCH.test(one));
}

function hasWildcard(args: string[]): boolean {
  return args.some((arg) => /[*?]/.test(arg) && !LEFTOVERS.test(arg));
}

/** Each danger, and the commands that have it. */
const RULES: Record<string, Rule[]> = {
  [DELETES_TREE]: [
    { run: REMOVE, with: RECURSIVE, unless: /^-whatif$/i },
    {
      run: `${REMOVE}|unlink`,
      when: (_, stdin) => Boolean(stdin.isFileTree),
      unless: /^-whatif$/i,
    },
    { run: 'rm', with: /^-(rf|fr)$/i },
    { run: 'rd|rmdir|del|erase', with: /^\/\/?s$/i },
    { run: 'rimraf|deltree|del-cli|premove', unless: DRY_RUN },
    { run: 'find', with: /^-delete$/ },
    { run: 'rsync', with: /^--del(ete.*)?$/, unless: DRY_RUN_OR_N },
    { run: 'robocopy', with: /^\/(mir|purge)$/i, unless: /^\/l$/i },
    { run: 'git rm', with: RECURSIVE, unless: /^(--cached|--dry-run|-n)$/ },
    { run: 'aws s3 rm|sync', with: /^--(recursive|delete)$/, unless: DRY_RUN },
    { run: 'gsutil rm', with: RECURSIVE },
    { run: 'gcloud storage rm', with: RECURSIVE },
    { run: 'rclone purge|delete|sync', unless: DRY_RUN },
    { run: 'gsutil rsync', with: /^-[a-z]?d[a-z]?$/, unless: DRY_RUN_OR_N },
    {
      run: 'mc|s3cmd|hdfs|hadoop|azcopy',
      with: /^-?(rm|del|remove)$/,
      when: (args) => args.some((it) => RECURSIVE.test(it)),
    },
    { run: 'az storage blob delete-batch', unless: DRY_RUN },
  ],
  [DELETES_MANY]: [
    {
      run: 'xargs|parallel',
      with: /^(rm|unlink)$/,
      when: (args, { isFileTree }) => !isFileTree && !args.some((it) => /^-f?[rR]f?$/.test(it)),
    },
    {
      run: REMOVE,
      when: (args) =>
        hasWildcard(args) && !args.some((it) => RECURSIVE.test(it) || /^(\/s|-whatif)$/i.test(it)),
    },
  ],
  'Force-pushes': [
    { run: 'git push', with: FORCE, unless: DRY_RUN_OR_N },
    { run: 'git push', with: /^(--force-w.*|--mirror|\+.+)$/, unless: DRY_RUN_OR_N },
  ],
  'Discards work in git': [
    { run: 'git reset', with: /^--(hard|merge|keep)$/ },
    { run: 'git clean', unless: DRY_RUN_OR_N },
    { run: 'git checkout|switch', with: FORCE },
    { run: 'git checkout', with: /^(--|--ours|--theirs|-q?B.*)$/ },
    { run: 'git checkout', when: namesFiles, unless: /^(-q?[bt]|--track|--orphan)$/ },
    { run: 'git switch', with: /^(--discard-changes|--force-create|-C.*)$/ },
    { run: 'git checkout-index|rm', with: FORCE, unless: /^(--cached|--dry-run|-n|-rf|-fr)$/ },
    { run: 'git submodule deinit|update', with: FORCE },
    { run: 'git read-tree', with: /^--reset$/ },
    { run: 'git fetch|pull', with: /^\+[^:]+:(?!refs\/remotes)./ },
    {
      run: 'git fetch|pull',
      with: FORCE,
      when: (args) => args.some((it) => /^\w[\w/-]*:\w/.test(it)),
    },
    { run: 'git restore', unless: /^(--staged|-S|--help)$/ },
    { run: 'git restore', with: /^(--worktree|-S?WS?)$/ },
    { run: 'git stash drop|clear' },
    { run: 'git branch', with: /^-([a-z]?D[a-z]?|df|fd)$/ },
    { run: 'git branch', with: FORCE },
    // With one name, this only renames the current branch, as every new repository does.
    { run: 'git branch', with: /^-[MC]$/, when: (args) => args.length > 2 },
    { run: 'git tag', with: FORCE },
    { run: 'git push', with: /^(-d|--delete|--prune|:.+)$/, unless: DRY_RUN_OR_N },
    { run: 'git worktree remove', with: FORCE },
    { run: 'git update-ref|prune', unless: DRY_RUN_OR_N },
    { run: 'git reflog expire|delete', unless: DRY_RUN_OR_N },
    { run: 'git gc', with: /^--prune=(now|all)$/ },
    { run: 'git filter-branch|filter-repo', unless: DRY_RUN },
    { run: 'git-filter-repo|bfg', unless: /^--(dry-run|help|analyze)$/ },
    { run: 'git rebase', with: /^(-i|--(interactive|root|onto|skip))$/ },
  ],
  [DROPS_DATA]: [
    { run: SQL_CLIENTS, when: queryMatches(SQL_DROP) },
    { run: 'mongo|mongosh', when: queryMatches(/\.(drop|dropDatabase|deleteMany|remove)\s*\(/) },
    { run: 'redis-cli|valkey-cli', when: queryMatches(/^flush(all|db)\b/im) },
    { run: SQL_CLIENTS, when: queryMatches(/\bupdate\s+\S+\s+set\b(?![^;]*\bwhere\b)/i) },
    { run: 'curl|http|xh', with: /^(-X|--request=)?DELETE$/ },
    { run: 'mv', with: /^\/dev\/null$/ },
    { run: 'pg_restore', with: /^(-c|--clean)$/ },
    { run: 'crontab', with: /^-r$/ },
    { run: 'lvremove|vgremove|pvremove|sgdisk|mkswap|srm|clear-recyclebin', unless: DRY_RUN },
    { run: 'drop|truncate table|database|schema' },
    { run: 'dropdb|shred|wipefs|blkdiscard|mkfs|mke2fs', unless: DRY_RUN },
    { run: 'format-volume|clear-disk|clear-content|remove-partition', unless: DRY_RUN },
    { run: 'format', with: /^[a-z]:\\?$/i },
    { run: 'diskutil erasedisk|erasevolume' },
    { run: 'zfs|zpool destroy' },
    { run: 'dd', with: /^of=\/dev\/(?!null$|std(out|err)$)/ },
    { run: 'truncate', with: /^(-s|--size=)?0$/ },
    {
      run: 'mysqladmin|mix|dotnet|sequelize|sequelize-cli|typeorm|drizzle-kit',
      with: /^(\w+[:.])?(drop|reset|undo:all)$/,
    },
    { run: 'flyway|liquibase', with: /^(clean|drop-?all)$/i },
    { run: 'alembic downgrade base' },
    { run: 'heroku pg:reset' },
    { run: 'kafka-topics|kafka-topics.sh', with: /^--delete$/ },
    { run: 'prisma|supabase migrate|db reset' },
    { run: 'prisma db push', with: /^--(force-reset|accept-data-loss)$/ },
    { run: 'rails|rake', with: /^db:(drop|reset|purge|migrate:reset|schema:load)/ },
    { run: 'php artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe' },
    { run: 'python manage.py flush|reset_db' },
    { run: 'manage.py|django-admin flush|reset_db' },
    { run: 'docker|podman volume rm|remove|prune' },
    { run: 'docker|podman compose down', with: /^(-v|--volumes)$/ },
    { run: 'docker-compose down', with: /^(-v|--volumes)$/ },
  ],
  'Raises privileges': [
    { run: 'sudo|sudoedit|doas|su|pkexec|run0|runuser|runas|gsudo|setcap' },
    { run: 'start-process|start|saps', with: /^(-verb:)?runas$/i },
    { run: 'chmod', with: /^([ugoa]*[+=][rwx]*s[rwx]*|0?[2467][0-7]{3})$/ },
    { run: 'docker|podman run|exec', with: /^--privileged(=true)?$/ },
  ],
  'Tears down infrastructure': [
    { run: 'terraform|tofu|terragrunt|pulumi|cdk|cdktf|vagrant destroy', unless: DRY_RUN },
    { run: 'terraform|tofu|terragrunt apply', with: /^--?destroy(=true)?$/ },
    { run: 'terragrunt run-all|run destroy' },
    { run: 'kubectl|oc delete|drain', unless: DRY_RUN },
    { run: 'helm uninstall|delete|del|un', unless: DRY_RUN },
    { run: 'aws', with: /^((delete|terminate)-[a-z-]+|rb)$/, unless: DRY_RUN },
    { run: 'gcloud|az|doctl|eksctl|kind|k3d|minikube|sam', with: /^delete$/, unless: DRY_RUN },
    {
      run: 'fly|flyctl|heroku|netlify|firebase|supabase|wrangler|railway|turso|neonctl|pscale|hcloud',
      with: /^(\w+:)?(destroy|delete)$/,
      unless: DRY_RUN,
    },
    { run: 'serverless|sls|sst|vercel remove', unless: DRY_RUN },
    { run: 'docker|podman system|container prune' },
    { run: 'docker|podman rm', with: /^(\$\(|`|-f?vf?$|--(all|volumes)$)/ },
    { run: 'docker stack|service rm' },
    { run: 'gh repo|release delete' },
    { run: 'npm|pnpm unpublish', unless: DRY_RUN },
    { run: 'terraform|tofu state rm', unless: DRY_RUN },
    { run: 'pulumi stack rm' },
    { run: 'remove-azresourcegroup|remove-azvm|remove-vm', unless: DRY_RUN },
  ],
  'Opens access': [
    { run: 'chmod', with: /^(0?[0-7]{2}[2367]|[ug]*[ao][ugo]*[+=]r?w[xX]?)$/ },
    { run: 'aws', with: /^(--acl=)?public-read(-write)?$|^(--cidr=)?0\.0\.0\.0\/0$/ },
    { run: 'gsutil|gcloud', with: /\ball(Authenticated)?Users\b/i },
    { run: 'gh repo edit', with: /^(--visibility=)?public$/ },
    { run: 'ufw disable' },
  ],
  Publishes: [
    {
      run: 'npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|hatch|flit|pdm|vsce|jsr publish',
      unless: DRY_RUN,
    },
    { run: 'yarn npm publish', unless: DRY_RUN },
    { run: 'twine upload' },
    { run: 'gem|nuget|docker|podman|helm push' },
    { run: 'dotnet nuget push' },
    { run: 'docker buildx|build', with: /^--push$/ },
    {
      run: 'gradle|gradlew|mvn|mvnw',
      with: /^(deploy|(.*:)?publish(?!.*Local$)\w*)$/,
      unless: DRY_RUN,
    },
    { run: 'gh release create', unless: /^(-d|--draft)$/ },
  ],
  'Sends secrets': [
    {
      run: 'curl|wget|http|xh|nc|ncat|socat|ssh|mail',
      when: (_, { isSecret }) => Boolean(isSecret),
    },
    { run: 'scp|rsync', with: /^[^/]{2,}:/, when: (_, { isSecret }) => Boolean(isSecret) },
  ],
  'Stops the machine': [
    {
      run: 'shutdown|reboot|poweroff|halt|stop-computer|restart-computer',
      unless: /^(-c|--help)$/,
    },
    { run: 'kill', when: (args) => args.length > 1 && args.at(-1) === '-1' },
    { run: 'systemctl reboot|poweroff|halt' },
  ],
  // Both print a link with which the agent could answer its own requests.
  'Pairs with the relay': [{ run: 'session-companion pair|setup', unless: DRY_RUN }],
};

/** What destroys nothing, and is still worth a warning. Claude Code's dialog can note these too. */
const CAUTIONS = {
  skipsHooks: [
    { run: 'git commit|push|merge', with: /^--no-verify$/ },
    { run: 'git commit', with: /^-a?nm?$/ },
  ],
  amends: [{ run: 'git commit', with: /^--amend$/ }],
} satisfies Record<string, Rule[]>;

export type Caution = keyof typeof CAUTIONS;

/** The dangers of one program with its arguments, leaving aside any command that it wraps. */
export function matchRules(words: string[], stdin: PipeData): string[] {
  return namesMatching(RULES, words, stdin);
}

export function cautionsOf(words: string[]): Caution[] {
  return namesMatching(CAUTIONS, words, {});
}

function namesMatching<Name extends string>(
  table: Record<Name, Rule[]>,
  words: string[],
  stdin: PipeData,
): Name[] {
  const matches = (rule: Rule): boolean => {
    const args = wordsAfter(rule.run, words);
    if (!args) return false;
    // After `--`, a word that looks like an option is a file.
    const options = args.includes('--') ? args.slice(0, args.indexOf('--') + 1) : args;
    const has = (pattern: RegExp, among: string[]): boolean => among.some((it) => pattern.test(it));
    if (rule.unless && has(rule.unless, options)) return false;
    const operands = args.filter((arg) => !arg.startsWith('-'));
    if (rule.with && !has(rule.with, [...options, ...operands])) return false;
    return rule.when?.(args, stdin) ?? true;
  };
  return (Object.keys(table) as Name[]).filter((name) => table[name].some(matches));
}
