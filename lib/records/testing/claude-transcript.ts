import type { JsonRecord } from '@/lib/model/json';

/** Writes rows with the fields that Claude Code 2.1.358 gives them, a second apart. */
export class ClaudeTranscript {
  readonly rows: JsonRecord[] = [];
  promptId = '';

  constructor(private time = Date.UTC(2026, 0, 1)) {}

  get text() {
    return this.rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  }

  row(type: string, fields: object) {
    this.time += 1000;
    const [uuid, parentUuid] = [`row-${this.rows.length}`, this.rows.at(-1)?.uuid];
    const timestamp = new Date(this.time).toISOString();
    this.rows.push({ type, uuid, parentUuid, sessionId: 's1', timestamp, ...fields });
    return this;
  }

  user(content: unknown, fields = {}) {
    return this.row('user', { promptId: this.promptId, message: { content }, ...fields });
  }

  prompt(text: string, fields = {}) {
    this.promptId = `prompt-${this.rows.length}`;
    return this.user(text, fields);
  }

  /** One message, which is a row for each block. */
  reply(blocks: { type: string; [key: string]: unknown }[], fields = {}) {
    const message = {
      id: `msg-${this.rows.length}`,
      usage: { input_tokens: 2, cache_read_input_tokens: 10, output_tokens: 3 },
      stop_reason: blocks.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn',
    };
    for (const block of blocks)
      this.row('assistant', { message: { ...message, content: [block] }, ...fields });
    return this;
  }

  say(text: string, fields = {}) {
    return this.reply([{ type: 'text', text }], fields);
  }

  call(id: string, command: string) {
    return this.reply([{ type: 'tool_use', id, name: 'Bash', input: { command } }]);
  }

  result(id: string, content: string, is_error = false, fields = {}) {
    return this.user([{ type: 'tool_result', tool_use_id: id, content, is_error }], fields);
  }

  end() {
    return this.row('system', { subtype: 'turn_duration' });
  }

  /** A whole turn with one call. */
  turn(name: string, output = `${name} ran`) {
    return this.prompt(`Do ${name}`)
      .call(name, `make ${name}`)
      .result(name, output)
      .say('Done')
      .end();
  }
}
