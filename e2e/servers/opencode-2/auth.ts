import { randomUUID } from 'node:crypto';

const TOKEN_LIFE_S = 30 * 86_400;
const CODE_LIFE_MS = 300_000;

/** The service's password, and the pairing codes and tokens that stand in for it. */
export class Auth {
  password = 'simulated';
  readonly #codes = new Map<string, number>();
  /** Each with the password that signed it. */
  readonly #tokens = new Map<string, string>();

  accepts(header: string | null): boolean {
    const [, secret = ''] =
      /^opencode:(.*)/s.exec(atob(header?.match(/^Basic (.*)/)?.[1] ?? '')) ?? [];
    const isSigned = this.#tokens.get(secret) === this.password;
    return (
      secret === this.password || (isSigned && Number.parseInt(secret, 10) * 1000 > Date.now())
    );
  }

  newCode(): string {
    const code = randomUUID();
    this.#codes.set(code, Date.now() + CODE_LIFE_MS);
    return code;
  }

  newToken(lifeSeconds = TOKEN_LIFE_S): string {
    const token = `${Math.floor(Date.now() / 1000) + lifeSeconds}.${randomUUID()}`;
    this.#tokens.set(token, this.password);
    return token;
  }

  redeem(code: string): string | undefined {
    const isValid = (this.#codes.get(code) ?? 0) > Date.now();
    this.#codes.delete(code);
    return isValid ? this.newToken() : undefined;
  }
}
