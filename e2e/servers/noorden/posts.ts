import * as v from 'valibot';

const id = v.pipe(v.string(), v.nonEmpty());
const idempotencyKey = v.optional(id);
const content = v.pipe(
  v.array(v.strictObject({ type: v.literal('text'), text: v.string() })),
  v.nonEmpty(),
);

const PostedSchema = v.variant('type', [
  v.strictObject({ type: v.literal('user.message'), content, idempotencyKey }),
  v.strictObject({ type: v.literal('user.interrupt'), idempotencyKey }),
  v.strictObject({
    type: v.literal('user.custom_tool_result'),
    toolUseId: id,
    content,
    isError: v.optional(v.boolean()),
    idempotencyKey,
  }),
  v.strictObject({
    type: v.literal('user.tool_confirmation'),
    toolUseId: id,
    decision: v.picklist(['allow', 'deny']),
    reason: v.optional(v.string()),
    idempotencyKey,
  }),
]);

const BodySchema = v.strictObject({ events: v.pipe(v.array(PostedSchema), v.nonEmpty()) });

/** One of the four events that a client may post. */
export type PostedEvent = v.InferOutput<typeof PostedSchema>;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Throws a `Refusal` for anything but well-formed events, down to one unknown key. */
export async function readPost(request: Request): Promise<PostedEvent[]> {
  if (!request.headers.get('content-type')?.startsWith('application/json')) {
    throw new Refusal(415, 'The body must be JSON.');
  }
  const body = v.safeParse(BodySchema, await request.json().catch(() => undefined));
  if (!body.success) throw new Refusal(400, v.summarize(body.issues));
  return body.output.events;
}
