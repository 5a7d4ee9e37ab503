import * as v from 'valibot';
import { ALLOW, always, DENY, denial, forSession } from '@/lib/cards/choices';
import type { Choice } from '@/lib/model/request';
import { NOTE, type Option } from '../../core/card';

/** A request's result. A note cannot be part of one, so it is sent into the turn beforehand. */
export interface Reply {
  result: object;
  note?: string;
}

const RuleSchema = v.strictObject({
  acceptWithExecpolicyAmendment: v.strictObject({ execpolicy_amendment: v.array(v.string()) }),
});

export function option(choice: Choice, result: object): Option<Reply> {
  return { ...choice, reply: ({ note }) => ({ result, note: choice.note && note }) };
}

export function deny(takesNote: boolean, result: object): Option<Reply> {
  return option({ ...DENY, note: takesNote ? NOTE : undefined }, result);
}

/** Nothing for a decision that we cannot put into words. */
function grantOf(decision: unknown): Option<Reply>[] {
  const same = 'Allows the same again without asking, until this session ends.';
  if (decision === 'acceptForSession') return [option(forSession(same), { decision })];
  if (!v.is(RuleSchema, decision)) return [];
  const words = decision.acceptWithExecpolicyAmendment.execpolicy_amendment;
  const prefix = words.map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word))).join(' ');
  const consequence = `Runs every command that starts with “${prefix}” without asking and outside the sandbox, in every project (saved in ~/.codex/rules/default.rules).`;
  return [option(always(consequence), { decision })];
}

/** The choices for a command or an edit. `decline` works although Codex does not list it. */
export function decisionOptions(takesNote: boolean, offered: unknown[]): Option<Reply>[] {
  return [
    ...(offered.includes('accept') ? [option(ALLOW, { decision: 'accept' })] : []),
    deny(takesNote, { decision: 'decline' }),
    ...offered.flatMap(grantOf),
    option(denial('stop', 'Deny and stop', "Ends the agent's turn."), { decision: 'cancel' }),
  ];
}
