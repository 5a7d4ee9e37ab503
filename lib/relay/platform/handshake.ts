// Each end of a connection proves that it knows a key, before anything else is sent.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Duplex } from 'node:stream';

/** Of a challenge, and of a proof. */
const BYTES = 32;

type Role = 'server' | 'client';

/** The role is part of it, so that one end's proof cannot be passed off as the other's. */
function proofOf(key: string, role: Role, challenge: Buffer): Buffer {
  return createHmac('sha256', key).update(role).update(challenge).digest();
}

/** Leaves any later bytes in the stream. */
function readBlock(stream: Duplex): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const onClose = (): void => reject(new Error('The other end hung up.'));
    const onReadable = (): void => {
      const block: Buffer | null = stream.read(BYTES);
      if (block?.length !== BYTES) return;
      stream.off('readable', onReadable).off('close', onClose);
      resolve(block);
    };
    if (stream.destroyed) return onClose();
    stream.on('readable', onReadable).on('close', onClose);
    onReadable();
  });
}

async function demandProof(stream: Duplex, key: string, role: Role): Promise<void> {
  const challenge = randomBytes(BYTES);
  stream.write(challenge);
  if (timingSafeEqual(await readBlock(stream), proofOf(key, role, challenge))) return;
  stream.destroy();
  throw new Error('The other end does not know the key.');
}

async function giveProof(stream: Duplex, key: string, role: Role): Promise<void> {
  stream.write(proofOf(key, role, await readBlock(stream)));
}

export async function greetServer(stream: Duplex, key: string): Promise<void> {
  await demandProof(stream, key, 'server');
  await giveProof(stream, key, 'client');
}

export async function greetClient(stream: Duplex, key: string): Promise<void> {
  await giveProof(stream, key, 'server');
  await demandProof(stream, key, 'client');
}
