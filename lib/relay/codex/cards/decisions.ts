import * as v from 'valibot';
import type { Choice } from '@/lib/model/request';
import { ALLOW, DENY, NOTE, type Option } from '../../core/card';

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

export function allowForSession(consequence: string, result: object): Option<Reply> {
  return option(
    { id: 'session', label: 'Allow for this session', role: 'other', consequence },
    result,
  );
}

/** Nothing for a decision that we cannot put into words. */
function grantOf(decision: unknown): Option<Reply>[] {
  if (decision === 'acceptForSession') {
    return [
      allowForSession('Allows the same again without asking, until this session ends.', {
        decision,
      }),
    ];
  }
  if (!v.is(RuleSchema, decision)) return [];
  const words = decision.acceptWithExecpolicyAmendment.execpolicy_amendment;
  const prefix = words.map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word))).join(' ');
  const consequence = `Runs every command that starts with “${prefix}” without asking and outside the sandbox, in every project (saved in ~/.codex/rules/default.rules).`;
  return [
    option({ id: 'always', label: 'Always allow', role: 'other', consequence }, { decision }),
  ];
}

/** The choices for a command or an edit. `decline` works although Codex does not list it. */
export function decisionOptions(takesNote: boolean, offered: unknown[]): Option<Reply>[] {
  const stop: Choice = {
    id: 'stop',
    label: 'Deny and stop',
    role: 'other',
    resolution: 'denied',
    consequence: "Ends the agent's turn.",
  };
  return [
    ...(offered.includes('accept') ? [option(ALLOW, { decision: 'accept' })] : []),
    deny(takesNote, { decision: 'decline' }),
    ...offered.flatMap(grantOf),
    option(stop, { decision: 'cancel' }),
  ];
}
