const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE = /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)[\d.]+$|\.local$|^[^.]+$/;

/** The URL if it is safe to open or fetch, which means http or https. */
export function webUrl(text: string): URL | undefined {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/**
 * Reads a server's address as people type or paste it. Credentials, query and fragment are
 * dropped, because a sign-in link carries its token there.
 */
export function serverAddress(
  typed: string,
  keepsPath: boolean,
  serverPath: (path: string) => string = (path) => path,
): string | undefined {
  const text = typed.trim().replace(/^["'<“]|["'>”]$/g, '');
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const url = /\s/.test(text) ? undefined : webUrl(hasScheme ? text : `http://${text}`);
  // The parser would take a lone port for an IP address, and a mistyped scheme for a host.
  if (!url || /^\d+$/.test(text) || /^https?$|[^\w.:[\]-]/.test(url.hostname)) return undefined;
  if (!hasScheme && !LOOPBACK.test(url.hostname) && !PRIVATE.test(url.hostname)) {
    url.protocol = 'https:';
  }
  return url.origin + (keepsPath ? serverPath(url.pathname).replace(/\/+$/, '') : '');
}

export function originOf(typed: string): string | undefined {
  return serverAddress(typed, false);
}

export function isLoopback(address: string): boolean {
  return LOOPBACK.test(new URL(address).hostname);
}

/** Whether a secret sent to this address would cross a network unencrypted. */
export function isExposed(address: string): boolean {
  return new URL(address).protocol === 'http:' && !isLoopback(address);
}

/** The host permission that an address needs. It has no port, which Firefox cannot match. */
export function hostPattern(address: string): string {
  const url = new URL(address);
  return `${url.protocol}//${url.hostname}/*`;
}

/** An id as one segment of a URL's path or one value of its query. */
export function encodeSegment(id: string): string {
  // A URL cannot hold a lone surrogate, and would resolve `.` and `..` to another route.
  return encodeURIComponent(id.toWellFormed()).replace(/^\.\.?$/, '$&%00');
}
