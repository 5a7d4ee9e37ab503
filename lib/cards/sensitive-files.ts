/** No system takes a longer path, and the patterns would be slow on one. */
const MAX_PATH = 4_096;

/** Matches a path in which one of the patterns is a whole name, or a run of whole names. */
function anyName(...patterns: RegExp[]): (path: string) => boolean {
  const names = new RegExp(`(^|/)(${patterns.map(({ source }) => source).join('|')})(/|$)`, 'i');
  // Windows ignores dots and spaces at the end of a name, and reads `::$DATA` as the file itself.
  // A pattern that ends in `*` matches the name before it.
  return (path) =>
    names.test(
      path
        .slice(-MAX_PATH)
        .replaceAll('\\', '/')
        .replace(/(::\$DATA|[. *]+)(?=\/|$)/gi, ''),
    );
}

const isSecretName = anyName(
  /[^/]*\.env(\.[^/]*)?$|\.envrc|\.dev\.vars|[^/]*\.tf(vars|state)(\.json|\.backup)?/,
  /id_(rsa|dsa|ecdsa|ed25519)[^/]*|[^/]+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)$/,
  /\.(ssh|gnupg|aws|azure|password-store|session-companion)|\.config\/(gcloud|gh|rclone)/,
  /[._]netrc|\.(npmrc|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|vault-token|s3cfg|claude\.json)/,
  /\.?(credentials|secrets?)(\.[\w-]+)?\.(json|ya?ml|toml|ini|xml|txt|enc|properties)|\.?credentials$/,
  /(service[-_]?account|client_secret)[^/]*\.json|auth\.json|\.?secrets\/[^/.]+$/,
  /\.docker\/config\.json|\.kube\/config|kubeconfig(\.ya?ml)?|etc\/shadow|Library\/Keychains/,
);
const PUBLIC =
  /\.(pub|example|sample|template|dist)(\.\w+)?$|\.env\.(d\.)?[cm]?[jt]s$|known_hosts$/i;

/** Whether files of this name usually hold keys, passwords or tokens. */
export function holdsSecrets(path: string): boolean {
  return isSecretName(path) && !PUBLIC.test(path);
}

/** Whether git, a shell, an editor, CI or the system runs what this file says, unasked. */
export const runsLater = anyName(
  /\.git$|\.git\/(hooks|config[^/]*|modules|info\/attributes)/,
  /\.(husky|githooks|gitconfig|gitmodules|pre-commit-config\.yaml)|\.?lefthook\.ya?ml/,
  /\.(bash(rc|_profile|_login|_logout|_aliases)|z(shrc|shenv|profile|login|logout)|profile|envrc)/,
  /\.config\/(fish|git|autostart|systemd|direnv)|(Microsoft\.\w+_)?profile\.ps1|\.?mise\.toml/,
  /\.github\/(workflows|actions)|\.(circleci|buildkite)|\.(gitea|forgejo)\/workflows|Jenkinsfile/,
  /(\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines)\.ya?ml/,
  /\.vscode\/(tasks|settings|launch)\.json|\.devcontainer(\.json)?|\.(npmrc|yarnrc(\.yml)?|pnpmfile\.cjs)/,
  /etc\/(cron[^/]*|profile\.d|systemd|sudoers[^/]*|[^/]*shrc)|Launch(Agents|Daemons)|Programs\/Startup/,
  /\.ssh\/(authorized_keys|config|rc)/,
);

/** Whether this file holds an agent's settings, permissions or standing instructions. */
export const steersAgent = anyName(
  /\.claude(?!\/(worktrees|plans)\/)|\.(codex|opencode|kilo(code)?|copilot|cursor|gemini|agents|talos)(?!\/worktrees\/)/,
  /\.(claude|mcp)\.json|\.vscode\/mcp\.json|(opencode|kilo)\.jsonc?|\.config\/(opencode|kilo)/,
  /(CLAUDE|AGENTS|GEMINI)(\.local|\.override)?\.md|\.cursorrules|\.session-companion/,
  /\.github\/(copilot-instructions\.md|instructions|agents|hooks)/,
);
