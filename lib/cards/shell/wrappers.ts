import { skipOptions, wordsAfter } from './words';

/** What a wrapper runs: a program with its arguments, or text for a shell. */
export type Wrapped = { words: string[] } | { script: string; isWindows?: boolean };

type Unwrap = (args: string[]) => Wrapped[];

/** The command follows the options, and `operands` more words, such as a host or a duration. */
function command(valued?: RegExp, operands = 0): Unwrap {
  return (args) => {
    const rest = skipOptions(args, valued);
    const words = operands ? skipOptions(rest.slice(operands), valued) : rest;
    const start = words.findIndex((word) => !/^\w+=/.test(word));
    return start < 0 ? [] : [{ words: words.slice(start) }];
  };
}

/** The command follows a marker, such as `--`, and `operands` more words. */
function after(marker: RegExp, operands = 0): Unwrap {
  return (args) => {
    const index = args.findIndex((arg) => marker.test(arg));
    return index < 0 ? [] : [{ words: args.slice(index + 1 + operands) }];
  };
}

/** The wrapper joins the command's words and hands them to a shell. */
function joined(unwrap: Unwrap, isWindows?: boolean): Unwrap {
  return (args) =>
    unwrap(args).map((it) => ('words' in it ? { script: it.words.join(' '), isWindows } : it));
}

/** The script is the value of an option. */
function scriptOption(option: RegExp): Unwrap {
  return (args) =>
    args.flatMap((script, index) => (option.test(args[index - 1] ?? '') ? [{ script }] : []));
}

function findActions(args: string[]): Wrapped[] {
  const actions: string[][] = [];
  let words: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') words = undefined;
    else if (words) words.push(arg);
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      words = [];
      actions.push(words);
    }
  }
  return actions.map((words) => ({ words }));
}

/** Without a command, the remote shell reads stdin. */
function ssh(args: string[]): Wrapped[] {
  const wrapped = joined(command(/^-[A-Za-z]{0,3}[BbcDEeFIiJLlmOopQRSWw]$/, 1))(args);
  return wrapped.length > 0 ? wrapped : [{ words: ['sh'] }];
}

function startProcess(args: string[]): Wrapped[] {
  const words = args.filter((arg) => arg && !/^(-[A-Z][a-z]{3}\w*|\/(b|min|wait))$/.test(arg));
  return [{ words: words.flatMap((word) => word.split(/[ ,]+/)) }];
}

const DOCKER_VALUED =
  /^(-[a-z]*[ehlmpuvw]|--(?!(rm|init|detach|interactive|tty|privileged|read-only|no-.*|build|service-ports)$)[^=]+)$/;

/** Their own subcommands share names with programs, as in `pnpm rm`. */
function packageScript(args: string[]): Wrapped[] {
  const wrapped = command(PACKAGE_VALUED)(args);
  return wrapped.filter(
    (it) => !('words' in it && /^(rm|install|unlink|run|env)$/.test(it.words[0] ?? '')),
  );
}

/** The command follows `--` or, without that, the options and `operands` more words. */
function inEnvironment(operands = 0): Unwrap {
  const named = command(/^(-[cefnp]|--(with|python|name|env|file|spec|node))$/, operands);
  return (args) => (args.includes('--') ? after(/^--$/) : named)(args);
}

/** What follows their `run --` are arguments for the project's own program. */
const RUNS_OWN_CODE = /^(npm|pnpm|yarn|bun|cargo|go|dotnet|swift|bazel|nix|zig|stack|cabal|echo)$/;
const PACKAGE_VALUED = /^(-[pFC]|--(package|from|filter|dir|cwd|workspace))$/;

/** Programs that run another command. Each pattern is as `wordsAfter` takes it. */
const WRAPPERS: [pattern: string, unwrap: Unwrap][] = [
  ['builtin|busybox|call|chronic|nohup|setsid|unbuffer|winpty', command()],
  ['command', (args) => (/^-[vV]$/.test(args[0] ?? '') ? [] : command()(args))],
  ['sudo|doas|pkexec|gsudo|run0', command(/^(-[A-Za-z]*[CDghpRrTtUu]|--(user|group|chdir))$/)],
  ['env|cross-env', command(/^(-[uCS]|--(unset|chdir))$/)],
  ['env', scriptOption(/^(-S|--split-string)$/)],
  ['exec|time|nice|ionice|stdbuf|strace|caffeinate', command(/^(-[acefnop]|--adjustment)$/)],
  ['timeout|gtimeout|chroot|flock|taskset', command(/^(-[ksw]|--(signal|kill-after))$/, 1)],
  ['xargs', command(/^(-[0rt]*[adEIJLnPs]|--(max-(args|procs)|delimiter|arg-file))$/)],
  ['parallel|watch', joined(command(/^(-[jn]|--(jobs|interval))$/))],
  ['find', findActions],
  ['fd|fdfind', after(/^(-[xX]|--exec(-batch)?)$/)],
  ['eval', (args) => [{ script: args.join(' ') }]],
  [
    'trap',
    (args) =>
      skipOptions(args)
        .slice(0, 1)
        .map((script) => ({ script })),
  ],
  [
    'su|runuser|flock|script|nix-shell|npx|vagrant|fly|gcloud',
    scriptOption(/^(-[a-z]*c|-C|--command|--run)$/),
  ],
  ['ssh', ssh],
  ['sshpass', command(/^-[pf]$/)],
  ['docker|podman|nerdctl|docker-compose exec|run', command(DOCKER_VALUED, 1)],
  ['docker|podman compose|container exec|run', command(DOCKER_VALUED, 1)],
  ['kubectl|oc exec|run|debug', after(/^--$/)],
  ['git submodule foreach', joined(command())],
  ['git rebase', scriptOption(/^(-x|--exec)$/)],
  ['git bisect run', command()],
  ['npx|bunx|pnpx|uvx|corepack|shx', command(PACKAGE_VALUED)],
  ['pnpm|yarn', packageScript],
  ['npm|pnpm|yarn|bun|bundle|composer exec|dlx|x', command(PACKAGE_VALUED)],
  ['uv tool run', inEnvironment()],
  ['uv|pipx|poetry|pipenv|pdm|hatch|rye|pixi|conda|mamba|micromamba run', inEnvironment()],
  ['devbox|volta|dotenvx|doppler|op|infisical|railway|heroku|foreman|deno run', inEnvironment()],
  ['mise|rtx|asdf|fnm|rbenv|pyenv|nodenv|goenv|opam|lerna exec|x', inEnvironment()],
  ['direnv|nvm|aws-vault|chamber exec', inEnvironment(1)],
  ['rustup run', inEnvironment(1)],
  ['dotenv|env-cmd|dotenv-cli', inEnvironment()],
  ['nix', after(/^(-c|--command)$/)],
  ['node|nodejs', command(/^(-[epr]|--(eval|print|require|import))$/)],
  ['python|py', after(/^-m$/)],
  ['concurrently', (args) => skipOptions(args, /^-[nc]$/).map((script) => ({ script }))],
  ['tmux new|new-session|new-window|split-window|send-keys', joined(command(/^-[cnst]$/))],
  ['wsl', joined(command(/^(-[du]|--(distribution|user|cd))$/))],
  ['cmd', joined(after(/^\/\/?[ck]$/i), true)],
  ['start|start-process|saps', startProcess],
  ['if', after(/^(exist|defined|errorlevel)$/i, 1)],
  ['for', after(/^do$/i)],
];

export function wrappedBy(words: string[]): Wrapped[] {
  const known = WRAPPERS.flatMap(([pattern, unwrap]) => {
    const args = wordsAfter(pattern, words);
    return args ? unwrap(args) : [];
  });
  // A tool that we do not know is taken for a wrapper if it is called like one.
  const isLikeOne =
    /^(exec|run|shell)$/.test(words[1] ?? '') && !RUNS_OWN_CODE.test(words[0] ?? '');
  return known.length === 0 && isLikeOne ? after(/^--$/)(words) : known;
}
