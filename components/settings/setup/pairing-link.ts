import { isLoopback, webUrl } from '@/lib/model/address';
import type { Manifest } from '@/lib/model/connection';

const NOT_IN_A_LINK = /[^\w.:/?#=&%~+[\]-]+/;
/** The scheme may be missing from a link to this machine. */
const LINK_START = /https?:\/\/|127\.0\.0\.1:|localhost:/i;
/** Far more than a terminal prints, and little enough to search at once. */
const MAX_LENGTH = 20_000;

export interface PairingLink {
  kind: string;
  url: URL;
}

function linksIn(text: string): URL[] {
  const words = text
    .slice(0, MAX_LENGTH)
    .replace(/\p{Cf}/gu, '')
    .split(NOT_IN_A_LINK);
  return words.flatMap((word) => {
    const start = word.search(LINK_START);
    const link = word.slice(start).replace(/[.:?\]]{1,3}$/, '');
    return (start >= 0 && webUrl(/^http/i.test(link) ? link : `http://${link}`)) || [];
  });
}

/** The pairing link in pasted text, or what is wrong. Of several, one to this machine wins. */
export function findPairingLink(
  text: string,
  manifests: ReadonlyMap<string, Manifest>,
): PairingLink | string {
  if (!text.trim()) return 'Paste the link that the command printed.';
  const urls = linksIn(text);
  const links = urls.flatMap((url) =>
    [...manifests].flatMap(([kind, { isPairingLink }]) =>
      isPairingLink?.(url) ? { kind, url } : [],
    ),
  );
  const link = links.find(({ url }) => isLoopback(url.href)) ?? links[0];
  if (link) return link;
  return urls.length > 0
    ? 'That address is not a pairing link. Paste the whole link that the command printed, or add the server by its address under Connections.'
    : 'There is no link in that text. A pairing link starts with http:// or https://.';
}
