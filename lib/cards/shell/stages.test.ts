import { expect, test } from 'vitest';
import { stageStarts } from './stages';

const LONG = `cat ${'x'.repeat(80)} `;

test.each([
  [[LONG, '| sort ', '|& tee a ', '&& ls ', '|| true']],
  [[`${LONG}'a | b' "c \\" && d" e\\|f `, '| wc']],
  [[`${LONG}$(a | b) \`c | d\` `, '&& [[ a && b ]] ', '&& { a | b; } # c | d']],
  [['ls | wc']],
  [[`${LONG}| sort\nls | wc`]],
])('the stages are %j', (stages) => {
  const command = stages.join('');
  const starts = stageStarts(command);
  expect(starts.map((start, index) => command.slice(start, starts[index + 1]))).toEqual(stages);
});
