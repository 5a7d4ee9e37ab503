import { asRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import { type CommandRun, type TurnWork, turnWork } from '@/lib/model/turn-work';
import { SHELL_TOOL } from '@/lib/records/copilot/calls';
import type { RecordEvent } from '@/lib/records/record';
import { namedFrom } from '../core/workspace';

/** What a session and its sub-agents have done since the person's last prompt. */
export class Work {
  /** The session's last turn that ended. */
  turnId?: string;
  private changes: FileChange[] = [];
  private readonly commands = new Map<unknown, CommandRun>();

  /** The hub keeps this after the session has closed, so it holds nothing else of the session. */
  readonly read = async (turnId: string): Promise<TurnWork | undefined> =>
    turnId === this.turnId ? turnWork(this.changes, [...this.commands.values()]) : undefined;

  clear(): void {
    this.changes = [];
    this.commands.clear();
  }

  note({ steps = [], changes = [] }: RecordEvent, project: string): void {
    this.changes.push(...namedFrom(project, changes));
    for (const { id, action, label = '', text = '', failed = false, denied } of steps) {
      const run = this.commands.get(id);
      if (action === 'start' && SHELL_TOOL.test(label))
        this.commands.set(id, { command: String(asRecord(parseJson(text)).command), failed });
      else if (denied) this.commands.delete(id);
      else if (run) run.failed = failed;
    }
  }
}
