import { isDeepStrictEqual } from 'node:util';
import { demand, isText, type Json, onlyKeys, Refusal } from './envelope';
import type { TalosSession } from './session';
import type { Wait, WaitKind } from './waits';

export type Route = (session: TalosSession, body: Json) => Json;

const DECISIONS = [
  'procedi-con-conferma',
  'procedi-accetta-modifiche',
  'conversazione-pulita',
  'continua-a-pianificare',
];

interface Question {
  id: string;
  multiSelect?: boolean;
  options?: { label: string; requiresDetails?: boolean }[];
}

interface Property {
  type: string;
  enum?: unknown[];
  items?: { enum: unknown[] };
  [bound: `${'min' | 'max'}${string}`]: number | undefined;
}

/** `repeatable`: the very same answer may be sent again without a conflict. */
function answering(
  kind: WaitKind,
  keys: string[],
  repeatable: boolean,
  check: (wait: Wait, body: Json, isNewer: boolean) => Json,
): Route {
  return (session, body) => {
    onlyKeys(body, 'requestId', ...keys.filter((key) => session.isNewer || key !== 'showsDetails'));
    demand(isText(body.requestId, 200));
    const wait = session.waits.get(kind);
    if (wait?.id !== body.requestId) {
      if (repeatable && isDeepStrictEqual(session.settledBy.get(body.requestId), body))
        return { ok: true };
      throw new Refusal(409, `${kind.toUpperCase()}_NOT_PENDING`);
    }
    const outcome = check(wait, body, session.isNewer);
    session.settledBy.set(wait.id, body);
    session.settle(wait, outcome);
    if (session.state.interrotta) session.begin();
    return { ok: true };
  };
}

function fitsQuestion({ multiSelect, options = [] }: Question, answer: unknown): boolean {
  if (!multiSelect) return isText(answer, 4000);
  if (!Array.isArray(answer) || answer.length === 0 || new Set(answer).size < answer.length)
    return false;
  const own = answer.filter((entry) => !options.some(({ label }) => label === entry));
  return own.length <= 1 && answer.every((entry) => isText(entry, 4000));
}

function fitsProperty(property: Property | undefined, value: unknown): boolean {
  const within = (amount: number, bound: string, most = Infinity): boolean =>
    amount >= (property?.[`min${bound}`] ?? -Infinity) &&
    amount <= (property?.[`max${bound}`] ?? most);
  switch (property?.type) {
    case 'boolean':
      return typeof value === 'boolean';
    case 'string':
      return (
        typeof value === 'string' &&
        within(value.length, 'Length', 4000) &&
        (property.enum?.includes(value) ?? true)
      );
    case 'array':
      return (
        Array.isArray(value) &&
        within(value.length, 'Items') &&
        value.every((item) => property.items?.enum.includes(item))
      );
    case 'integer':
    case 'number':
      return (
        typeof value === 'number' &&
        within(value, 'imum') &&
        (property.type === 'number' || Number.isInteger(value))
      );
    default:
      return false;
  }
}

function takesScope(action: Json, isYes: boolean, scope: unknown, isNewer: boolean): unknown {
  const { fuoriDalProgetto, segreto, gruppo } = action as Record<string, Json | undefined>;
  const isOutsideTool = ['mcp_tool', 'plugin_tool', 'forge_tool'].includes(String(action.tipo));
  if (action.cancellazioneCritica) return false;
  if (scope === 'cartella') return isYes && fuoriDalProgetto?.chiave;
  if (scope === 'percorso') return isYes && segreto?.percorso;
  if (!isNewer) return false;
  if (scope === 'volta') return isYes && action.wslRoot;
  if (scope === 'risposta') return Number(gruppo?.totale) >= 2;
  if (scope !== 'strumento') return false;
  return isYes ? (isOutsideTool && !action.soloUnaVolta) || action.emulata : isOutsideTool;
}

function needsDetails({ options = [] }: Question, answer: unknown): boolean {
  const given = [answer].flat().map((entry) => String(entry).trim().toLowerCase());
  return options.some((one) => one.requiresDetails && given.includes(one.label.toLowerCase()));
}

export const ANSWER_ROUTES: Record<string, Route> = {
  approve: answering(
    'approval',
    ['approvato', 'ambito'],
    false,
    ({ asked }, { approvato, ambito }, isNewer) => {
      demand(typeof approvato === 'boolean');
      demand(
        ambito === undefined || takesScope(asked.azione as Json, approvato, ambito, isNewer),
        'QUERY_INVALID',
        'permission-request-no-folder',
      );
      return { approvato, ambito };
    },
  ),

  question: answering(
    'question',
    ['status', 'answers', 'showsDetails'],
    true,
    ({ asked }, { status, answers, showsDetails }) => {
      demand(['answered', 'skipped', 'cancelled', 'expired'].includes(String(status)));
      demand((status === 'answered') === (answers !== undefined));
      if (answers) {
        const questions = asked.questions as Question[];
        demand(Object.keys(answers).length === questions.length);
        demand(
          questions.every((question) => fitsQuestion(question, (answers as Json)[question.id])),
        );
        if (!showsDetails && questions.some((one) => needsDetails(one, (answers as Json)[one.id])))
          throw new Refusal(422, 'QUESTION_ANSWER_NEEDS_DETAILS');
      }
      return { status, answers, da: 'persona' };
    },
  ),

  'mcp-elicitation': answering(
    'elicitation',
    ['action', 'content'],
    false,
    ({ asked }, { action, content }) => {
      const invalid = 'ELICITATION_ANSWER_INVALID';
      demand(['accept', 'decline', 'cancel'].includes(String(action)), invalid);
      if (action === 'accept' && asked.mode === 'form') {
        const { properties, required = [] } = asked.requestedSchema as {
          properties: Record<string, Property>;
          required?: string[];
        };
        const values = (content ?? {}) as Json;
        demand(
          required.every((key) => key in values),
          invalid,
        );
        demand(
          Object.entries(values).every(([key, value]) => fitsProperty(properties[key], value)),
          invalid,
        );
      } else demand(content === undefined, invalid);
      return { action, content, da: 'persona' };
    },
  ),

  'plan-decision': answering(
    'plan',
    ['hash', 'decisione', 'feedback'],
    true,
    ({ asked }, { hash, decisione, feedback }) => {
      const keepsPlanning = decisione === 'continua-a-pianificare';
      demand(DECISIONS.includes(String(decisione)) && /^sha256:[\da-f]{64}$/.test(String(hash)));
      demand(feedback === undefined || (keepsPlanning && isText(feedback, 4000)));
      if (hash !== asked.hash) throw new Refusal(409, 'PLAN_STALE');
      return {
        status: keepsPlanning ? 'changes-requested' : 'approved',
        decisione,
        feedback,
        hash,
        da: 'persona',
      };
    },
  ),
};
