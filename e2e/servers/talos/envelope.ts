export type Json = Record<string, unknown>;

export const VERSIONS = ['0.1.25', '0.2.3'] as const;
export type Version = (typeof VERSIONS)[number];

const meta = (): Json => ({
  schema: 'talos.harness-ui.api.v1',
  generatedAt: new Date().toISOString(),
});

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    readonly reason?: string,
  ) {
    super(code);
  }

  /** Like TALOS's, the message is fixed for each code and never names a field. */
  toResponse(): Response {
    const { status, code, reason } = this;
    const message = `${code[0]}${code.slice(1).toLowerCase().replaceAll('_', ' ')}.`;
    const error = { code, reason, message, explanation: reason && `Not now: ${reason}.` };
    return Response.json({ ok: false, error, meta: meta() }, { status });
  }
}

export function success(data: unknown, status = 200): Response {
  return Response.json({ ok: true, data, meta: meta() }, { status });
}

export function demand(
  condition: unknown,
  code = 'QUERY_INVALID',
  reason?: string,
): asserts condition {
  if (!condition) throw new Refusal(400, code, reason);
}

/** One page of a list, by the `offset` and `limit` of a query. */
export function page(all: Json[], query: URLSearchParams): Json {
  const offset = Number(query.get('offset') ?? 0);
  const limit = Number(query.get('limit') ?? 20);
  demand(Number.isInteger(offset) && offset >= 0 && limit >= 1 && limit <= 50);
  const nextOffset = offset + limit < all.length ? offset + limit : null;
  return { total: all.length, nextOffset, items: all.slice(offset, offset + limit) };
}

export function onlyKeys(body: Json, ...allowed: string[]): void {
  demand(Object.entries(body).every(([key, value]) => allowed.includes(key) && value !== null));
}

export function isText(value: unknown, max: number): value is string {
  return typeof value === 'string' && value.trim().length > 0 && value.trim().length <= max;
}
