import type { PipeData } from './script';
import { wordsAfter } from './words';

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
/** Nothing but its extension tells a file from a branch. `2.x` is a branch. */
const FILE_NAME = /\.[a-wyz][a-z]{0,4}$/;
const REMOVE = 'rm|grm|remove-item|ri|del|erase|rd|rmdir';
const SQL_CLIENTS =
  'psql|pgcli|mysql|mariadb|sqlite|sqlite3|duckdb|sqlcmd|invoke-sqlcmd|sqlplus|clickhouse|clickhouse-client|cockroach|cqlsh|bq|snowsql|turso|wrangler';
const SQL_DROP =
  /\b(drop\s+(table|database|schema|keyspace|column|owned)|truncate\s+[\w"`[]|delete\s+from)/i;

/** Looks in a client's arguments and input, but not in the string literals of the query. */
function queryMatches(pattern: RegExp): Rule['when'] {
  return (args, { text = '' }) =>
    [...args, text].some((query) => pattern.test(query.replace(/'[^']*'/g, "''")));
}

/** Each danger, and the commands that have it. */
const RULES: Record<string, Rule[]> = {
  'Deletes recursively': [
    { run: REMOVE, with: RECURSIVE, unless: /^-whatif$/i },
    { run: REMOVE, when: (_, stdin) => Boolean(stdin.isFileTree), unless: /^-whatif$/i },
    { run: 'rm', with: /^-(rf|fr)$/i },
    { run: 'rd|rmdir|del|erase', with: /^\/\/?s$/i },
    { run: 'rimraf|deltree' },
    { run: 'find', with: /^-delete$/ },
    { run: 'rsync', with: /^--del(ete.*)?$/, unless: DRY_RUN_OR_N },
    { run: 'robocopy', with: /^\/(mir|purge)$/i, unless: /^\/l$/i },
    { run: 'git rm', with: RECURSIVE, unless: /^(--cached|--dry-run|-n)$/ },
    { run: 'aws s3 rm|sync', with: /^--(recursive|delete)$/, unless: DRY_RUN },
    { run: 'gsutil rm', with: RECURSIVE },
    { run: 'gcloud storage rm', with: RECURSIVE },
    { run: 'rclone purge|delete', unless: DRY_RUN },
  ],
  'Force-pushes': [
    { run: 'git push', with: FORCE, unless: DRY_RUN_OR_N },
    { run: 'git push', with: /^(--force-w.*|--mirror|\+.+)$/, unless: DRY_RUN_OR_N },
  ],
  'Discards work in git': [
    { run: 'git reset', with: /^--hard$/ },
    { run: 'git clean', unless: DRY_RUN_OR_N },
    { run: 'git checkout|switch', with: FORCE },
    { run: 'git checkout', with: /^(--|\.|\.\/.*|:\/|--ours|--theirs)$/ },
    { run: 'git checkout', with: FILE_NAME, unless: /^(-[bBt]|--track)$/ },
    { run: 'git switch', with: /^--discard-changes$/ },
    { run: 'git restore', unless: /^(--staged|-S|--help)$/ },
    { run: 'git restore', with: /^(--worktree|-S?WS?)$/ },
    { run: 'git stash drop|clear' },
    { run: 'git branch', with: /^-([a-z]?D[a-z]?|df|fd)$/ },
    {
      run: 'git branch',
      with: /^(-d|--delete)$/,
      when: (args) => args.some((it) => FORCE.test(it)),
    },
    { run: 'git push', with: /^(-d|--delete|--prune|:.+)$/, unless: DRY_RUN_OR_N },
    { run: 'git worktree remove', with: FORCE },
    { run: 'git update-ref', with: /^-d$/ },
    { run: 'git reflog expire|delete', unless: DRY_RUN_OR_N },
    { run: 'git gc', with: /^--prune=(now|all)$/ },
    { run: 'git filter-branch|filter-repo', unless: DRY_RUN },
  ],
  'Drops data': [
    { run: SQL_CLIENTS, when: queryMatches(SQL_DROP) },
    { run: 'mongo|mongosh', when: queryMatches(/\.(drop|dropDatabase|deleteMany)\s*\(/) },
    { run: 'redis-cli|valkey-cli', when: queryMatches(/^flush(all|db)\b/im) },
    { run: 'drop|truncate table|database|schema' },
    { run: 'dropdb|shred|wipefs|blkdiscard|mkfs|mke2fs', unless: DRY_RUN },
    { run: 'format-volume|clear-disk|clear-content|remove-partition', unless: DRY_RUN },
    { run: 'format', with: /^[a-z]:\\?$/i },
    { run: 'diskutil erasedisk|erasevolume' },
    { run: 'zfs|zpool destroy' },
    { run: 'dd', with: /^of=\/dev\/(?!null$|std(out|err)$)/ },
    { run: 'truncate', with: /^(-s|--size=)?0$/ },
    { run: 'mysqladmin', with: /^drop$/ },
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
    { run: 'fly|flyctl|heroku', with: /^(\w+:)?destroy$/, unless: DRY_RUN },
    { run: 'serverless|sls|sst|vercel remove', unless: DRY_RUN },
    { run: 'docker|podman system prune' },
    { run: 'docker stack|service rm' },
    { run: 'gh repo delete' },
    { run: 'remove-azresourcegroup|remove-azvm|remove-vm', unless: DRY_RUN },
  ],
};

/** The dangers of one program with its arguments, leaving aside any command that it wraps. */
export function matchRules(words: string[], stdin: PipeData): string[] {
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
  return Object.entries(RULES).flatMap(([danger, rules]) => (rules.some(matches) ? danger : []));
}
