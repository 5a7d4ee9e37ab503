import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Question } from '@/lib/model/request';
import { replyTo } from '../body/replies';
import { readRun } from './typed-run';

function question(id: string, labels: string, more: Partial<Question> = {}): Question {
  const options = [...labels].map((label) => ({ label }));
  return { id, text: '', options, multiple: false, allowsOwnWords: true, ...more };
}

function repliesAfter(questions: Question[], text: string) {
  const reading = readRun(questions, { text, draft: {}, question: 0 });
  return reading && questions.map((each) => replyTo(each, reading));
}

test('digits pick one option of each question, or several where several are taken', () => {
  const questions = [question('a', 'AB'), question('b', 'XYZ', { multiple: true })];
  expect(repliesAfter(questions, '213')?.map(({ picked }) => picked)).toEqual([['B'], ['X', 'Z']]);
});

test('a question that takes no words leaves other text alone', () => {
  expect(repliesAfter([question('a', 'AB', { allowsOwnWords: false })], '1x')).toBeUndefined();
});

test('a run is one pick for each character, or else exactly the text and no pick', () => {
  const shape = fc.record({ labels: fc.constantFrom('', 'AB', 'AAB'), multiple: fc.boolean() });
  const text = fc.string({ unit: fc.constantFrom(...'11223340.x/é'), minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(fc.array(shape, { minLength: 1, maxLength: 3 }), text, (shapes, typed) => {
      const questions = shapes.map(({ labels, multiple }, index) =>
        question(String(index), labels, { multiple }),
      );
      const replies = repliesAfter(questions, typed) ?? [];
      const picks = replies.flatMap(({ picked }) => picked).length;
      const words = replies.map(({ ownWords }) => ownWords).join('');
      expect([picks, words]).toEqual(words ? [0, typed] : [typed.length, '']);
      if (/\D/.test(typed)) expect(replies[0]?.ownWords).toBe(typed);
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
