import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import type { Home } from '../relay/home';
import { startHook } from './hook';

/** A Claude Code session that is only its transcript and its hooks, for tests without the program. */
export class SavedSession {
  readonly id = randomUUID();
  readonly path: string;

  /** With `time`, rows are dated from then on, 10 ms apart. Otherwise they are dated now. */
  constructor(
    private readonly home: Home,
    private time?: number,
  ) {
    this.path = home.path(`~/.claude/projects/shop/${this.id}.jsonl`);
    home.write(this.path, '');
  }

  /** Saves a turn in which a command prints each of `outputs`. Returns the turn's id and size. */
  save(prompt: string, outputs: string[], answer: string): { promptId: string; bytes: number } {
    const promptId = randomUUID();
    const user = (content: unknown, more = {}): string =>
      this.row({ type: 'user', promptId, message: { role: 'user', content }, ...more });
    const assistant = (block: object, stop_reason: string): string => {
      const usage = { input_tokens: 1200, output_tokens: 80 };
      const message = { id: `msg_${randomUUID()}`, content: [block], stop_reason, usage };
      return this.row({ type: 'assistant', message });
    };
    const text = [
      user(prompt, { origin: { kind: 'human' } }),
      ...outputs.flatMap((output) => {
        const [id, input] = [`toolu_${randomUUID()}`, { command: 'npm test' }];
        const result = { type: 'tool_result', tool_use_id: id, content: output };
        return [
          assistant({ type: 'tool_use', id, name: 'Bash', input }, 'tool_use'),
          user([result], { toolUseResult: { stdout: output, stderr: '' } }),
        ];
      }),
      assistant({ type: 'text', text: answer }, 'end_turn'),
      this.row({ type: 'system', subtype: 'turn_duration' }),
    ].join('');
    appendFileSync(this.path, text);
    return { promptId, bytes: Buffer.byteLength(text) };
  }

  /** Makes the session known to the relay, as resuming it would. */
  async start(): Promise<void> {
    await this.hook({ hook_event_name: 'SessionStart', source: 'resume' });
  }

  /** Saves a turn, and tells the relay of it. */
  async run(prompt: string, outputs: string[], answer: string): Promise<void> {
    const { promptId: prompt_id } = this.save(prompt, outputs, answer);
    await this.hook({ hook_event_name: 'Stop', prompt_id, last_assistant_message: answer });
  }

  private hook(input: object): Promise<unknown> {
    return startHook(this.home, { session_id: this.id, transcript_path: this.path, ...input });
  }

  private row(fields: object): string {
    if (this.time) this.time += 10;
    const timestamp = new Date(this.time ?? Date.now()).toISOString();
    const place = { sessionId: this.id, cwd: this.home.project, entrypoint: 'cli' };
    return `${JSON.stringify({ ...fields, ...place, uuid: randomUUID(), timestamp })}\n`;
  }
}
