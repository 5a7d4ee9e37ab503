import type {
  AgentRequest,
  Answer,
  Choice,
  FieldValue,
  FormField,
  Question,
  QuestionAnswer,
} from '@/lib/model/request';

function answers(question: Question, reply: QuestionAnswer | undefined): boolean {
  if (!reply || (reply.picked.length === 0 && !reply.ownWords)) return false;
  return (
    (question.allowsOwnWords || !reply.ownWords) &&
    (question.multiple || reply.picked.length <= 1) &&
    reply.picked.every((picked) => question.options.some(({ label }) => label === picked))
  );
}

function fits(field: FormField, value: FieldValue | undefined): boolean {
  if (value === undefined) return !field.required;
  if (field.type === 'text') return typeof value === 'string';
  if (field.type === 'number' || field.type === 'boolean') return typeof value === field.type;
  const isOffered = (picked: unknown): boolean => field.options.some((one) => one.value === picked);
  return field.type === 'one-of'
    ? isOffered(value)
    : Array.isArray(value) && value.every(isOffered);
}

/** Why an answer does not fit what was asked, or nothing if it does. */
export function faultOf(request: AgentRequest, choice: Choice, answer: Answer): string | undefined {
  if (choice.note?.required && !answer.note?.trim()) return `“${choice.label}” needs a note.`;
  if (choice.role !== 'accept') return undefined;
  if (request.kind === 'question') {
    const open = request.questions.find((one, index) => !answers(one, answer.replies?.[index]));
    return open && `“${open.text}” has no answer among those that it allows.`;
  }
  if (request.kind === 'form') {
    const values = new Map(Object.entries(answer.values ?? {}));
    const wrong = request.fields.find((field) => !fits(field, values.get(field.key)));
    if (wrong) return `“${wrong.label}” has no value among those that it allows.`;
    const extra = [...values.keys()].find((key) => !request.fields.some((one) => one.key === key));
    if (extra !== undefined) return `The form has no field “${extra}”.`;
  }
  return undefined;
}
