import type { ComponentChildren, JSX } from 'preact';
import { webUrl } from '@/lib/model/address';

/** Opens in a tab. An address that is not http or https leaves plain text. */
export function WebLink(props: { href: string; children: ComponentChildren }): JSX.Element {
  const url = webUrl(props.href);
  if (!url) return <span>{props.children}</span>;
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noreferrer">
      {props.children}
    </a>
  );
}
