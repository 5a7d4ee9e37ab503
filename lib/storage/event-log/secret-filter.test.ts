import { expect, test } from 'vitest';
import { decoder as noorden } from '@/lib/backends/noorden/decoder';
import { decoder as openCode1 } from '@/lib/backends/opencode/v1/decoder';
import { decoder as openCode2 } from '@/lib/backends/opencode/v2/decoder';
import { decoder as relay } from '@/lib/backends/relay/decoder';
import { decoder as talos } from '@/lib/backends/talos/decoder';
import { ClaudeTranslator } from '@/lib/records/claude-code/translator';
import { describeItem } from '@/lib/records/codex/items';
import { SecretFilter } from './secret-filter';

const LINE = 'KEY=hunter2';

function claude(...rows) {
  const translator = new ClaudeTranslator('s');
  return rows.flatMap(([type, content]) =>
    translator.translate({ type, uuid: type, message: { content } }),
  );
}

/** The events of a call that reads a file, in each agent's own words. */
const READS = [
  [
    'TALOS',
    talos,
    (percorso) => [
      ...JSON.stringify({ percorso })
        .match(/.{1,9}/g)
        .map((delta) => ({ type: 'ToolCallArgs', toolCallId: 'c', delta })),
      { type: 'ToolCallOutput', toolCallId: 'c', delta: LINE },
      { type: 'ToolCallResult', toolCallId: 'c', content: LINE },
    ],
  ],
  [
    'Noorden',
    noorden,
    (file_path) => [
      { type: 'agent.tool_use', id: 'c', toolUseId: 'c', name: 'read', input: { file_path } },
      { type: 'agent.tool_result', toolUseId: 'c', content: [{ type: 'text', text: LINE }] },
    ],
  ],
  [
    'OpenCode 1',
    openCode1,
    (filePath) => {
      const state = {
        status: 'completed',
        input: { filePath },
        output: `1: ${LINE}`,
        metadata: { preview: LINE },
      };
      const part = { type: 'tool', tool: 'read', messageID: 'm', callID: 'c', state };
      return [{ type: 'message.part.updated', properties: { part } }];
    },
  ],
  [
    'OpenCode 2',
    openCode2,
    (path) => [
      { type: 'session.tool.called', data: { id: 'c', input: { path } } },
      { type: 'session.tool.success', data: { id: 'c', content: [{ text: LINE }] } },
    ],
  ],
  [
    'Claude Code',
    relay,
    (file_path) =>
      claude(
        ['assistant', [{ type: 'tool_use', id: 'c', name: 'Read', input: { file_path } }]],
        ['user', [{ type: 'tool_result', tool_use_id: 'c', content: LINE }]],
      ),
  ],
  [
    'a command typed in Claude Code',
    relay,
    (path) =>
      claude(
        ['user', `<bash-input>cat ${path}</bash-input>`],
        ['user', `<bash-stdout>${LINE}</bash-stdout><bash-stderr></bash-stderr>`],
      ),
  ],
  [
    'Codex',
    relay,
    (path) => {
      const item = {
        type: 'commandExecution',
        id: 'c',
        command: `bash -lc 'head ${path}'`,
        aggregatedOutput: LINE,
      };
      return [{ type: 'item/completed', ...describeItem(item, true), raw: { item } }];
    },
  ],
];

test.each(READS)('%s: a secrets file’s lines are left out, and no other’s', (_, decoder, read) => {
  const sent = (path) => read(path).map((event) => JSON.stringify(event));
  function stored(path) {
    const filter = new SecretFilter();
    return sent(path).map((data) => filter.clean(data, decoder.decode({ data }).steps));
  }
  expect(stored('/shop/cart.ts')).toEqual(sent('/shop/cart.ts'));
  expect(sent('/shop/.env').join()).toContain(LINE);
  expect(stored('/shop/.env').join()).not.toContain('hunter2');
  const steps = stored('/shop/.env').flatMap((data) => decoder.decode({ data }).steps ?? []);
  expect(steps.map(({ text }) => text).join('')).toContain('/shop/.env');
  expect(steps.at(-1).output).toContain('not kept');
});
