/** For a question to the system that throws when there is no answer, as of a file that has gone. */
export function orUndefined<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
