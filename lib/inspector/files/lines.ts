import type { Piece } from './json-text';

/** A file's numbered lines, in batches, whatever its line endings. */
export async function* linesOf(file: Blob): AsyncGenerator<Piece[]> {
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  let [line, partial, endedInCr] = [1, '', false];
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const text: string = endedInCr ? read.value.replace(/^\n/, '') : read.value;
      endedInCr = text.endsWith('\r');
      const texts = text.split(/\r\n?|\n/);
      texts[0] = partial + texts[0];
      partial = texts.pop() ?? '';
      yield texts.map((each) => ({ text: each, line: line++ }));
    }
    yield [{ text: partial, line }];
  } finally {
    await reader.cancel();
  }
}
