import { isNetworkPath, resolvePath } from '../paths';
import { holdsSecrets } from '../sensitive-files';
import { parseBash } from './bash';
import { type FileUse, filesOf } from './files';
import { readInlineCode } from './inline-code';
import { type Program, programOf } from './interpreters';
import { downloads, outputOf } from './outputs';
import { type Caution, cautionsOf, DROPS_DATA, matchRules, RUNS_DOWNLOAD } from './rules';
import type { Command, PipeData, Pipeline } from './script';
import { looksLikeWindows, parseWindows } from './windows';
import { fileName, programName } from './words';
import { wrappedBy } from './wrappers';

const TOO_LONG = 'Too long to check';
const UNCHECKED = 'Could not be checked';

const MAX_CHARACTERS = 50_000;
/** Wrappers have their text read again, so the work is bounded apart from the length. */
const MAX_WORK = 300_000;
const WORK_PER_COMMAND = 100;

const DISK = /^\/dev\/([shv]d[a-z]|nvme|r?disk|mmcblk)/;
const HOME = /^(\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/]|$)/i;
/** A word that is only known once the shell has expanded it. */
const EXPANSION = /^([$<]\(.*\)|`.*`|\$\w+|\$\{[^}]*\}|\{[^,]*,.*\})$/s;
/** The same in PowerShell, where a property or a method call may follow. */
const POWERSHELL_VALUE = /^\$(\(…\)|\w+\b)( ?\.\w+| \$\(…\))*$/;

/** What a command line does, as far as its text tells. */
export interface Findings {
  dangers: Set<string>;
  cautions: Set<Caution>;
  /** Relative paths start at the folder in which the command line starts. */
  files: FileUse[];
}

export function scanCommand(text: string): Findings {
  const scan = new Scan();
  try {
    if (text.length > MAX_CHARACTERS) scan.dangers.add(TOO_LONG);
    else scan.script(text, looksLikeWindows(text));
  } catch {
    // It is nested past the call stack, or past the limit on work.
    scan.dangers.add(UNCHECKED);
  }
  return scan;
}

/** Follows commands in the order in which they run. Each method returns what they write. */
class Scan implements Findings {
  readonly dangers = new Set<string>();
  readonly cautions = new Set<Caution>();
  readonly files: FileUse[] = [];
  readonly #downloadedFiles = new Set<string>();
  #work = 0;
  /** Where `cd` has led. */
  #folder = '';

  script(text: string, isWindows = false, stdin?: PipeData): PipeData {
    this.#spend(text.length);
    if (isWindows) {
      // The shell was guessed, so what Bash would run counts too. What it cannot read does not.
      const [fileCount, folder] = [this.files.length, this.#folder];
      this.#guess(text, stdin);
      // Bash has dropped the backslashes of these paths.
      this.files.length = fileCount;
      this.#folder = folder;
    }
    const { pipelines, hasErrors } = isWindows ? parseWindows(text) : parseBash(text);
    const output = this.#pipelines(pipelines, stdin);
    if (hasErrors) this.dangers.add(UNCHECKED);
    return output;
  }

  /** Reads as Bash a text that may be none. */
  #guess(text: string, stdin?: PipeData): void {
    const wasUnchecked = this.dangers.has(UNCHECKED);
    this.script(text, false, stdin);
    if (!wasUnchecked) this.dangers.delete(UNCHECKED);
  }

  #pipelines(pipelines: Pipeline[], stdin?: PipeData): PipeData {
    return merge(
      pipelines.map((pipeline) => pipeline.reduce((data, it) => this.#command(it, data), stdin)),
    );
  }

  #command(command: Command, piped?: PipeData): PipeData {
    const nested = this.#pipelines(command.nested, piped);
    const given = command.stdin === undefined ? piped : { text: command.stdin };
    const stdin = command.files?.some(readsSecrets) ? { ...given, isSecret: true } : given;
    for (const file of command.files ?? []) this.#noteFile(file);
    if (command.words.length === 0) return nested;
    const output = merge([this.#run(command.words, stdin, nested), { ...nested, text: undefined }]);
    if (output.isDownload) for (const { path } of command.files ?? []) this.#noteDownload(path);
    return output;
  }

  /** `substituted` is what the substitutions among the words write. */
  #run(
    [path = '', ...args]: string[],
    stdin: PipeData | undefined,
    substituted: PipeData,
  ): PipeData {
    this.#spend(WORK_PER_COMMAND + args.length);
    const words = [programName(path), ...args];
    const files = filesOf(words);
    const isSecret = stdin?.isSecret || files.some(readsSecrets);
    const input = { ...stdin, isSecret, isFileTree: stdin?.isFileTree || substituted.isFileTree };
    for (const danger of matchRules(words, input)) this.dangers.add(danger);
    for (const caution of cautionsOf(words)) this.cautions.add(caution);
    for (const file of files) this.#noteFile(file);
    if (/^(cd|pushd|set-location)$/.test(words[0] ?? ''))
      this.#folder = this.#resolve(args.at(-1) ?? '~');

    if (EXPANSION.test(path)) this.#unknownCode(substituted);
    else if (/[\\/]|\.\w+$/.test(path)) this.#file(path, substituted);
    const output = outputOf(words, { ...stdin, isSecret });
    if (downloads(words) || (output.isDownload && words[0] === 'tee'))
      for (const arg of args) this.#noteDownload(arg);

    const program = programOf(words);
    const passed = output.isFileTree ? output : stdin;
    return merge([
      output,
      program && this.#interpret(program, stdin, substituted),
      ...wrappedBy(words).map((it) =>
        'words' in it
          ? this.#run(it.words, passed, substituted)
          : this.script(it.script, it.isWindows, passed),
      ),
    ]);
  }

  #interpret(program: Program, stdin: PipeData | undefined, substituted: PipeData): PipeData {
    const { language, code = stdin?.text, file, isEncoded } = program;
    if (file !== undefined) this.#file(file, substituted);
    else if (isEncoded) this.dangers.add(UNCHECKED);
    else if (code === undefined) {
      if (stdin && (stdin.isDownload || language !== 'other')) this.#unknownCode(stdin);
    } else if (language === 'powershell' && POWERSHELL_VALUE.test(code)) {
      this.#unknownCode(substituted);
    } else if (language === 'other') {
      if (EXPANSION.test(code) && !/^\$\d/.test(code)) this.#unknownCode(substituted);
      const { dangers, commands } = readInlineCode(code);
      for (const danger of dangers) this.dangers.add(danger);
      for (const command of commands) this.#guess(command);
    } else {
      // Code that came from stdin has used it up.
      return this.script(code, language === 'powershell', program.code ? stdin : undefined);
    }
    return {};
  }

  /** A file that is run. What it holds is not known, but where it came from may be. */
  #file(path: string, substituted: PipeData): void {
    const isDownload = EXPANSION.test(path)
      ? substituted.isDownload
      : /^https?:/.test(path) || this.#downloadedFiles.has(fileName(path));
    if (isDownload) this.dangers.add(RUNS_DOWNLOAD);
  }

  /** Code that is run, and that the command line does not spell out. */
  #unknownCode(source: PipeData): void {
    this.dangers.add(source.isDownload ? RUNS_DOWNLOAD : UNCHECKED);
  }

  #resolve(word: string): string {
    const path = word.replace(HOME, '~');
    return this.#folder && !isNetworkPath(path) ? resolvePath(this.#folder, path) : path;
  }

  #noteFile({ path, mode }: FileUse): void {
    this.#spend(this.#folder.length);
    if (mode === 'writes' && DISK.test(path)) this.dangers.add(DROPS_DATA);
    this.files.push({ path: this.#resolve(path), mode });
  }

  #noteDownload(pathOrUrl: string): void {
    this.#downloadedFiles.add(fileName(pathOrUrl.replace(/^--[\w-]+=|\?.*/gs, '')));
  }

  #spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new RangeError('The command is too complex to check.');
  }
}

function readsSecrets({ path, mode }: FileUse): boolean {
  return mode === 'reads' && holdsSecrets(path);
}

function merge(outputs: (PipeData | undefined)[]): PipeData {
  const texts = outputs.flatMap((it) => it?.text ?? []);
  return {
    text: texts.length > 0 ? texts.join('\n') : undefined,
    isSecret: outputs.some((it) => it?.isSecret),
    isDownload: outputs.some((it) => it?.isDownload),
    isFileTree: outputs.some((it) => it?.isFileTree),
  };
}
