const EXTENSION_ORIGIN = /^(chrome|moz|safari-web)-extension:\/\//;
/** Behind a forwarded port, the number is not the relay's own. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost)(?::(\d{1,5}))?$/;

/** The port that a browser dialled. Nothing if it used a name other than this machine's. */
export function dialledPort(host = ''): number | undefined {
  const match = LOOPBACK_HOST.exec(host);
  return match ? Number(match[1] ?? 80) : undefined;
}

/** Why a request must have come from a web page, if it did. Passing this proves nothing. */
export function webPageFault({
  host,
  origin,
}: {
  host?: string;
  origin?: string;
}): string | undefined {
  // Any other name that resolves to this machine is DNS rebinding.
  if (dialledPort(host) === undefined) return 'The relay answers only at 127.0.0.1.';
  if (origin !== undefined && !EXTENSION_ORIGIN.test(origin)) {
    return 'The relay does not answer web pages.';
  }
  return undefined;
}
