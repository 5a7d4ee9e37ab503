import type { FileUse } from './files';

/** A simple command. A group, a loop or a condition has no words, and its body is `nested`. */
export interface Command {
  /** The program and its arguments, without their quotes. Expansions stay as written. */
  words: string[];
  /** Its substitutions and blocks. */
  nested: Pipeline[];
  /** A here-document or a here-string. */
  stdin?: string;
  /** The files of its redirections. */
  files?: FileUse[];
}

export type Pipeline = Command[];

/** A command line in any shell, reduced to what runs and what feeds what. */
export interface Script {
  pipelines: Pipeline[];
  /** Some of it could not be parsed, so commands may be missing. */
  hasErrors: boolean;
}

/** What is known of the data in a pipe. */
export interface PipeData {
  /** Its text, if the command line spells it out. */
  text?: string;
  isDownload?: boolean;
  /** It is the environment, or comes from a file that holds secrets. */
  isSecret?: boolean;
  /** It names the files of a whole directory tree. */
  isFileTree?: boolean;
}
