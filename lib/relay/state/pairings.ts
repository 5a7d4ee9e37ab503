import { randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import {
  browserIdOf,
  hashOf,
  type PairedBrowser,
  type PairReply,
  proofOf,
  renewalProofs,
} from '@/lib/protocol/relay';
import { readJson, writeJson } from './files';

export const CODE_MINUTES = 10;
const MAX_TRIES = 5;
const BROWSER_ID = /^[\da-f]{8}$/;

const CodeSchema = v.object({
  version: v.literal(1),
  hash: v.string(),
  expiresAt: v.number(),
  tries: v.number(),
});
const BrowserSchema = v.object({
  version: v.literal(1),
  name: v.string(),
  pairedAt: v.number(),
  tokenHash: v.string(),
  /** The port that the browser dialled to pair, and the relay's own port at that time. */
  ports: v.optional(v.object({ dialled: v.number(), own: v.number() })),
});

type Browser = v.InferOutput<typeof BrowserSchema>;

export interface NewBrowser extends Pick<Browser, 'name' | 'ports'> {
  /** A renewal proof for each token that the browser holds, of this relay or of others. */
  previous?: string[];
}

function matches(secret: string, hash: string): boolean {
  const [given, known] = [Buffer.from(hashOf(secret)), Buffer.from(hash)];
  return given.length === known.length && timingSafeEqual(given, known);
}

/**
 * The paired browsers and the one open pairing code, as hashes only. The command line and the
 * relay share them through files, so that no socket can hand out a code or list the browsers.
 */
export class Pairings {
  private readonly codeFile: string;
  private readonly browsersFolder: string;

  constructor(folder: string) {
    this.codeFile = join(folder, 'pairing-code.json');
    this.browsersFolder = join(folder, 'browsers');
  }

  /** Replaces any earlier code. */
  createCode(): string {
    const code = randomBytes(16).toString('hex');
    const expiresAt = Date.now() + CODE_MINUTES * 60_000;
    writeJson(this.codeFile, { version: 1, hash: hashOf(code), expiresAt, tries: 0 });
    return code;
  }

  /** Spends a code on a new token, and ends the browser's old one. Nothing if the code is not valid. */
  redeem(
    code: string,
    { name, ports, previous = [] }: NewBrowser,
  ): Omit<PairReply, 'machine'> | undefined {
    const open = readJson(this.codeFile, CodeSchema);
    if (!open || open.expiresAt < Date.now() || open.tries >= MAX_TRIES) return undefined;
    if (!matches(code, open.hash)) {
      writeJson(this.codeFile, { ...open, tries: open.tries + 1 });
      return undefined;
    }
    rmSync(this.codeFile);
    const browsers = this.readAll();
    const renewed = browsers.filter(({ tokenHash }) =>
      previous.includes(renewalProofs(tokenHash, code).browser),
    );
    const id = randomBytes(4).toString('hex');
    const token = `${id}.${randomBytes(32).toString('hex')}`;
    // Browsers are told of later pairings, so the order must hold even if the clock was set back.
    const pairedAt =
      renewed[0]?.pairedAt ?? Math.max(Date.now(), (browsers.at(-1)?.pairedAt ?? 0) + 1);
    writeJson(this.fileOf(id), { version: 1, name, pairedAt, tokenHash: hashOf(token), ports });
    for (const old of renewed) this.revoke(old.id);
    return { token, renewed: renewed.map(({ tokenHash }) => renewalProofs(tokenHash, code).relay) };
  }

  /** The id of the browser that a token belongs to. */
  authenticate(token: string): string | undefined {
    const id = browserIdOf(token);
    const browser = this.read(id);
    return browser && matches(token, browser.tokenHash) ? id : undefined;
  }

  /**
   * The proof names the port that this browser paired at, which may be a forwarded one. Once the
   * relay has moved it names the new port, or whoever took the old one could pass the proof on.
   */
  prove(id: string, nonce: string, ownPort: number): string | undefined {
    const browser = this.read(id);
    const port = browser?.ports?.own === ownPort ? browser.ports.dialled : ownPort;
    return browser && proofOf(browser.tokenHash, nonce, port);
  }

  isPaired(id: string): boolean {
    return BROWSER_ID.test(id) && existsSync(this.fileOf(id));
  }

  /** Oldest first. */
  list(): PairedBrowser[] {
    return this.readAll().map(({ id, name, pairedAt }) => ({ id, name, pairedAt }));
  }

  /** False if no such browser is paired. */
  revoke(id: string): boolean {
    if (!this.isPaired(id)) return false;
    rmSync(this.fileOf(id));
    return true;
  }

  private readAll(): (Browser & { id: string })[] {
    const files = existsSync(this.browsersFolder) ? readdirSync(this.browsersFolder) : [];
    return files
      .map((file) => file.replace(/\.json$/, ''))
      .flatMap((id) => {
        const browser = this.read(id);
        return browser ? [{ ...browser, id }] : [];
      })
      .sort((a, b) => a.pairedAt - b.pairedAt);
  }

  private read(id: string): Browser | undefined {
    return BROWSER_ID.test(id) ? readJson(this.fileOf(id), BrowserSchema) : undefined;
  }

  private fileOf(id: string): string {
    return join(this.browsersFolder, `${id}.json`);
  }
}
