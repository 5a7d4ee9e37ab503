import { serverAddress } from '@/lib/model/address';
import type { Connection, Manifest } from '@/lib/model/connection';

/** A form's connection as it will be stored, or what is wrong with it. */
export function tidyConnection(
  typed: Connection,
  secret: string,
  manifest: Manifest,
): Connection | string {
  if (!typed.url.trim()) return 'Enter the server’s address.';
  const url = serverAddress(typed.url, manifest.keepsPath);
  if (!url)
    return 'That is not an http or https address. It should look like http://127.0.0.1:4096.';
  if (manifest.secret?.required && !secret.trim()) return `Enter the ${manifest.secret.label}.`;
  const options = Object.entries(typed.options).map(([key, value]) => [
    key,
    typeof value === 'string' ? value.trim() : value,
  ]);
  return {
    ...typed,
    url,
    name: typed.name.trim() || manifest.label,
    options: Object.fromEntries(options),
  };
}
