import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

const encoder = new TextEncoder();

/** Half of a SHA-256, in hexadecimal. */
export function hash(text: string): string {
  return bytesToHex(sha256(encoder.encode(text))).slice(0, 32);
}
