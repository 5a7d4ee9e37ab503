import { asArray } from '@/lib/model/json';
import type { AgentRequest, Answer, SendResult } from '@/lib/model/request';
import { REDIRECT } from './cards/approval';
import type { Post } from './post';

const SCOPES = new Map([
  ['folder', 'cartella'],
  ['path', 'percorso'],
]);

const GONE: SendResult = { status: 'gone', message: 'Already answered, or no longer waiting.' };

/** TALOS refuses unknown keys and nulls. Undefined ones are left out when this is serialised. */
function wireAnswer(
  request: AgentRequest,
  { choiceId, replies, values, note }: Answer,
): [route: string, body: object] {
  switch (request.kind) {
    case 'question': {
      if (choiceId !== 'accept') return ['question', { status: 'skipped' }];
      const answers = request.questions.map(({ id, multiple }, index) => {
        const { picked = [], ownWords = '' } = replies?.[index] ?? {};
        const own = ownWords.trim();
        return [id, multiple ? [...new Set([...picked, own].filter(Boolean))] : own || picked[0]];
      });
      return ['question', { status: 'answered', answers: Object.fromEntries(answers) }];
    }
    case 'form': {
      const sendsContent = choiceId === 'accept' && request.url === undefined;
      return [
        'mcp-elicitation',
        { action: choiceId, content: sendsContent ? (values ?? {}) : undefined },
      ];
    }
    case 'plan': {
      const takesNote = request.choices.some((choice) => choice.id === choiceId && choice.note);
      const feedback = (takesNote && note?.trim()) || undefined;
      return ['plan-decision', { hash: request.wire, decisione: choiceId, feedback }];
    }
    default:
      if (choiceId === REDIRECT.id) return ['redirect', { messaggio: note?.trim() }];
      return ['approve', { approvato: choiceId !== 'deny', ambito: SCOPES.get(choiceId) }];
  }
}

/** `stillWaits` reads the server afresh, and rejects if it cannot. */
export async function sendAnswer(
  post: Post,
  request: AgentRequest,
  answer: Answer,
  stillWaits: () => Promise<boolean>,
): Promise<SendResult> {
  const [route, body] = wireAnswer(request, answer);
  const waits = (): Promise<boolean | undefined> => stillWaits().catch(() => undefined);

  // A redirect names no request and denies whichever is pending, so that must be this one.
  if (route === 'redirect') {
    const current = await waits();
    if (current === undefined) return failed('TALOS could not be reached, so nothing was sent.');
    if (!current) return GONE;
  }

  const result = await post(
    request.sessionId,
    route,
    route === 'redirect' ? body : { requestId: request.id, ...body },
  );
  if (result.ok)
    return answer.choiceId === 'session' ? allowTool(post, request) : { status: 'done' };
  if (result.code?.endsWith('_NOT_PENDING')) return GONE;
  if (result.code === 'PLAN_STALE')
    return failed('The plan has changed since you read it. Nothing was decided.');
  if (result.reason === 'answer-not-saved-question-closed') {
    return {
      status: 'gone',
      message: 'TALOS could not save your answer, and closed the question.',
    };
  }
  if (!result.uncertain) return failed(result.message);

  const current = await waits();
  if (current === false) {
    return {
      status: 'done',
      message: 'TALOS did not confirm your answer, but the request no longer waits.',
    };
  }
  return failed(
    `${result.message} ${current ? 'The answer did not arrive.' : 'If this card stays, the answer did not arrive.'}`,
  );
}

/** After the approval, so that a request already answered elsewhere leaves no rule behind. */
async function allowTool(post: Post, { sessionId, wire: tool }: AgentRequest): Promise<SendResult> {
  const rule = { unisciPermessiPerAttrezzo: { [String(tool)]: 'sempre' }, rispettaNega: true };
  const result = await post(sessionId, 'settings', rule);
  if (result.ok && asArray(result.data.nonUniti).length === 0) return { status: 'done' };
  const why = result.ok ? 'TALOS keeps this tool on “deny”.' : result.message;
  return { status: 'done', message: `Allowed once, but not for the session. ${why}` };
}

function failed(message: string): SendResult {
  return { status: 'failed', message };
}
