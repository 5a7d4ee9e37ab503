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

/** Of several, one to this machine wins. */
function pairingLinkIn(
  text: string,
  manifests: ReadonlyMap<string, Manifest>,
): PairingLink | undefined {
  const links = linksIn(text).flatMap((url) =>
    [...manifests].flatMap(([kind, { isPairingLink }]) =>
      isPairingLink?.(url) ? { kind, url } : [],
    ),
  );
  return links.find(({ url }) => isLoopback(url.href)) ?? links[0];
}

/** The pairing link in pasted text, or what is wrong. */
export function findPairingLink(
  text: string,
  manifests: ReadonlyMap<string, Manifest>,
): PairingLink | string {
  if (!text.trim()) return 'Paste the link that the command printed.';
  // A terminal may have wrapped the link, and a text box turns the line break into a space.
  const link = pairingLinkIn(text, manifests) ?? pairingLinkIn(text.replace(/\s/g, ''), manifests);
  if (link) return link;
  return linksIn(text).length > 0
    ? 'That address is not a pairing link. Paste the whole link that the command printed, or add the server by its address under Connections.'
    : 'There is no link in that text. A pairing link starts with http:// or https://.';
}
