import type { Delivery } from '@/lib/model/delivery';
import { asArray, type JsonRecord } from '@/lib/model/json';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { REDIRECT } from './cards/approval-choices';
import type { Post } from './post';

/** By choice. */
const SCOPES = new Map([
  ['folder', 'cartella'],
  ['path', 'percorso'],
  ['once', 'volta'],
  ['tool', 'strumento'],
  ['deny-tool', 'strumento'],
  ['allow-group', 'risposta'],
  ['deny-group', 'risposta'],
]);

/** TALOS refuses unknown keys and nulls. Undefined ones are left out when this is serialised. */
export function answerBody(
  request: AgentRequest,
  { choiceId, replies, values, note }: Answer,
): [route: string, body: JsonRecord] {
  switch (request.kind) {
    case 'question': {
      if (choiceId !== 'accept') return ['question', { status: 'skipped' }];
      const answers = request.questions.map(({ id, multiple }, index) => {
        const { picked = [], ownWords = '' } = replies?.[index] ?? {};
        const own = ownWords.trim();
        return [id, multiple ? [...new Set([...picked, own].filter(Boolean))] : own || picked[0]];
      });
      // A version that has no details refuses the key.
      const showsDetails = request.questions.some(({ details }) => details) || undefined;
      return [
        'question',
        { status: 'answered', answers: Object.fromEntries(answers), showsDetails },
      ];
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
      return ['approve', { approvato: !choiceId.startsWith('deny'), ambito: SCOPES.get(choiceId) }];
  }
}

export async function sendAnswer(
  post: Post,
  request: AgentRequest,
  answer: Answer,
): Promise<Delivery> {
  const { sessionId, id: requestId } = request;
  const [route, body] = answerBody(request, answer);
  // A redirect names no request, and denies whichever is pending: the engine has just checked which.
  const named = route === 'redirect' ? body : { requestId, ...body };
  const { delivery } = await post(sessionId, ['sessions', sessionId, route], named);
  const addsRule = delivery.result === 'accepted' && answer.choiceId === 'session';
  return addsRule ? addRule(post, request) : delivery;
}

/** After the approval, so that a request already answered elsewhere leaves no rule behind. */
async function addRule(post: Post, { sessionId, wire: tool }: AgentRequest): Promise<Delivery> {
  const rule = { unisciPermessiPerAttrezzo: { [String(tool)]: 'sempre' }, rispettaNega: true };
  const { delivery, data } = await post(sessionId, ['sessions', sessionId, 'settings'], rule);
  if (delivery.result === 'accepted' && asArray(data.nonUniti).length === 0) return delivery;
  const not = delivery.result === 'unknown' ? 'perhaps not' : 'not';
  const why = delivery.message ?? 'TALOS keeps this tool on “deny”.';
  return { result: 'accepted', message: `Allowed once, but ${not} for the session. ${why}` };
}
