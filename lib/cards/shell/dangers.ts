import type { AgentRequest } from '@/lib/model/request';
import { parseBash } from './bash';
import { type Program, programOf } from './interpreters';
import { downloads, outputOf } from './outputs';
import { matchRules } from './rules';
import type { Command, PipeData, Pipeline } from './script';
import { looksLikeWindows, parseWindows } from './windows';
import { fileName, programName } from './words';
import { wrappedBy } from './wrappers';

const RUNS_DOWNLOAD = 'Runs a download';
const TOO_LONG = 'Too long to check';
const UNCHECKED = 'Could not be checked';

const MAX_CHARACTERS = 50_000;
/** Wrappers have their text read again, so the work is bounded apart from the length. */
const MAX_WORK = 300_000;
const WORK_PER_COMMAND = 100;

/** A word that is only known once the shell has expanded it. */
const EXPANSION = /^([$<]\(.*\)|`.*`|\$\w+|\$\{[^}]*\}|\{[^,]*,.*\})$/s;
/** The same in PowerShell, where a property or a method call may follow. */
const POWERSHELL_VALUE = /^\$(\(…\)|\w+\b)( ?\.\w+| \$\(…\))*$/;

/**
 * What a request's commands could destroy, a short phrase each. This is a hint: an empty list
 * does not mean that they are safe.
 */
export function dangersOf({ details }: AgentRequest): string[] {
  const commands = details.flatMap((it) => ('text' in it && it.isCommand ? it.text : []));
  const scan = new Scan();
  for (const text of commands) {
    try {
      if (text.length > MAX_CHARACTERS) scan.dangers.add(TOO_LONG);
      else scan.script(text, looksLikeWindows(text));
    } catch {
      // It is nested past the call stack, or past the limit on work.
      scan.dangers.add(UNCHECKED);
    }
  }
  return [...scan.dangers];
}

/** Follows commands in the order in which they run. Each method returns what they write. */
class Scan {
  readonly dangers = new Set<string>();
  readonly #downloadedFiles = new Set<string>();
  #work = 0;

  script(text: string, isWindows = false, stdin?: PipeData): PipeData {
    this.#spend(text.length);
    if (isWindows) {
      // The shell was guessed, so what Bash would run counts too. What it cannot read does not.
      const wasUnchecked = this.dangers.has(UNCHECKED);
      this.#pipelines(parseBash(text).pipelines, stdin);
      if (!wasUnchecked) this.dangers.delete(UNCHECKED);
    }
    const { pipelines, hasErrors } = isWindows ? parseWindows(text) : parseBash(text);
    const output = this.#pipelines(pipelines, stdin);
    if (hasErrors) this.dangers.add(UNCHECKED);
    return output;
  }

  #pipelines(pipelines: Pipeline[], stdin?: PipeData): PipeData {
    return merge(
      pipelines.map((pipeline) => pipeline.reduce((data, it) => this.#command(it, data), stdin)),
    );
  }

  #command(command: Command, piped?: PipeData): PipeData {
    const nested = this.#pipelines(command.nested, piped);
    const stdin = command.stdin === undefined ? piped : { text: command.stdin };
    if (command.words.length === 0) return nested;
    const output = merge([this.#run(command.words, stdin, nested), { ...nested, text: undefined }]);
    if (output.isDownload && command.outputFile) this.#noteDownload(command.outputFile);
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
    const input = { ...stdin, isFileTree: stdin?.isFileTree || substituted.isFileTree };
    for (const danger of matchRules(words, input)) this.dangers.add(danger);

    if (EXPANSION.test(path)) this.#unknownCode(substituted);
    else if (/[\\/]|\.\w+$/.test(path)) this.#file(path, substituted);
    const output = outputOf(words, stdin);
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
    } else if (language !== 'other') {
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

  #noteDownload(pathOrUrl: string): void {
    this.#downloadedFiles.add(fileName(pathOrUrl.replace(/^--[\w-]+=|\?.*/gs, '')));
  }

  #spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new RangeError('The command is too complex to check.');
  }
}

function merge(outputs: (PipeData | undefined)[]): PipeData {
  const texts = outputs.flatMap((it) => it?.text ?? []);
  return {
    text: texts.length > 0 ? texts.join('\n') : undefined,
    isDownload: outputs.some((it) => it?.isDownload),
    isFileTree: outputs.some((it) => it?.isFileTree),
  };
}
