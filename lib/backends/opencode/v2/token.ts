/** How the path of a pairing link ends. */
export const PAIRING_PATH = /\/auth\/connect\/[^/]+\/?$/;
const TOKEN = /^(\d{9,11})\.[\w-]{20,}$/;

/** When a pairing token expires, in epoch milliseconds. A password never does. */
export function expiryOf(secret: string): number | undefined {
  const seconds = TOKEN.exec(secret)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}
