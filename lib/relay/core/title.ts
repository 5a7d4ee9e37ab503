import { TITLE_LENGTH, titleAfterPrompt } from '@/lib/model/session-title';
import { oneLine } from '@/lib/model/text';

/** An agent cuts a prompt no shorter than this, so a shorter start of one was chosen as a name. */
const MIN_CUT_LENGTH = 30;

/**
 * A session's title: its name, or else its latest telling prompt. An agent that has no better name
 * takes the start of the first prompt, which soon goes stale and so does not count.
 */
export class Title {
  /** As the agent has it. */
  name?: string;
  private firstPrompt?: string;
  private fromPrompts?: string;

  get text(): string | undefined {
    const name = oneLine(this.name ?? '', TITLE_LENGTH);
    const start = name.replace(/…$/, '');
    const isCut = start.length >= MIN_CUT_LENGTH && this.firstPrompt?.startsWith(start);
    const isPrompt = isCut || name === this.firstPrompt;
    return (!isPrompt && name) || this.fromPrompts;
  }

  onPrompt(prompt: string): void {
    this.firstPrompt ??= oneLine(prompt, TITLE_LENGTH);
    this.fromPrompts = titleAfterPrompt(this.fromPrompts, prompt);
  }
}
