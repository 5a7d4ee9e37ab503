import type { PipeData } from './script';

const DOWNLOADER =
  /^(curl|wget|fetch|https?|xh|aria2c|iwr|irm|invoke-(webrequest|restmethod)|start-bitstransfer)$/;

/** Whether a command fetches something from the network. */
export function downloads([name = '', ...args]: string[]): boolean {
  return DOWNLOADER.test(name) || (name === 'new-object' && /net\.webclient/i.test(args.join()));
}

/** What a command writes to a pipe. Most programs are taken to pass on what they are given. */
export function outputOf(words: string[], stdin: PipeData = {}): PipeData {
  const [name = '', ...args] = words;
  const listsTree =
    /^(find|fd|fdfind)$/.test(name) ||
    (/^(get-childitem|gci|ls|dir)$/.test(name) && args.some((arg) => /^-(R$|[Rr]ec)/.test(arg)));
  return {
    text: textOf(name, args, stdin),
    // What a server replies is not the secret that it was sent.
    isSecret:
      !downloads(words) &&
      (stdin.isSecret || (/^(printenv|env|set)$/.test(name) && args.length === 0)),
    isDownload: stdin.isDownload || downloads(words),
    isFileTree: stdin.isFileTree || listsTree,
  };
}

function textOf(name: string, args: string[], stdin: PipeData): string | undefined {
  if (name === 'tee' || (name === 'cat' && args.length === 0)) return stdin.text;
  if (!/^(echo|printf|write-output)$/.test(name)) return undefined;
  const printed = args.filter((arg, index) => index > 0 || !/^(-[neE]+|%s(\\n)?)$/.test(arg));
  return printed.join(' ').replaceAll('\\n', '\n');
}
