export type Json = Record<string, unknown>;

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

export function success(data: unknown): Response {
  return Response.json({ ok: true, data, meta: meta() });
}

export function demand(
  condition: unknown,
  code = 'QUERY_INVALID',
  reason?: string,
): asserts condition {
  if (!condition) throw new Refusal(400, code, reason);
}

export function onlyKeys(body: Json, ...allowed: string[]): void {
  demand(Object.entries(body).every(([key, value]) => allowed.includes(key) && value !== null));
}

export function isText(value: unknown, max: number): value is string {
  return typeof value === 'string' && value.trim().length > 0 && value.trim().length <= max;
}
