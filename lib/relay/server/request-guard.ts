const EXTENSION_ORIGIN = /^(chrome|moz|safari-web)-extension:\/\//;

/** Why a request must have come from a web page, if it did. Passing this proves nothing. */
export function webPageFault(
  { host, origin }: { host?: string; origin?: string },
  port: number,
): string | undefined {
  // Any other name that resolves to this machine is DNS rebinding.
  if (host !== `127.0.0.1:${port}` && host !== `localhost:${port}`) {
    return `The relay answers only at 127.0.0.1:${port}.`;
  }
  if (origin !== undefined && !EXTENSION_ORIGIN.test(origin)) {
    return 'The relay does not answer web pages.';
  }
  return undefined;
}
