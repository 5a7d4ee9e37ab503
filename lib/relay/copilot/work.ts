import { asRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import { type CommandRun, type TurnWork, turnWork } from '@/lib/model/turn-work';
import { SHELL_TOOL } from '@/lib/records/copilot/calls';
import type { RecordEvent } from '@/lib/records/record';
import { nameIn } from '../core/workspace';

/** What a session and its sub-agents have done since the person's last prompt. */
export class Work {
  private changes: FileChange[] = [];
  private readonly commands = new Map<unknown, CommandRun>();

  read(project: string): TurnWork {
    const changes = this.changes.map((change) => ({
      ...change,
      path: nameIn(project, change.path),
      movedTo: change.movedTo && nameIn(project, change.movedTo),
    }));
    return turnWork(changes, [...this.commands.values()]);
  }

  clear(): void {
    this.changes = [];
    this.commands.clear();
  }

  note({ steps = [], changes = [] }: RecordEvent): void {
    this.changes.push(...changes);
    for (const { id, action, label = '', text = '', failed = false, denied } of steps) {
      const run = this.commands.get(id);
      if (action === 'start' && SHELL_TOOL.test(label))
        this.commands.set(id, { command: String(asRecord(parseJson(text)).command), failed });
      else if (denied) this.commands.delete(id);
      else if (run) run.failed = failed;
    }
  }
}
