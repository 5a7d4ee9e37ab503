import { messageOf } from '../core/refusal';

/** Runs one step of a command. A failure is named and sets the exit code, and the rest goes on. */
export async function attempt(subject: string, step: () => unknown): Promise<boolean> {
  try {
    await step();
    return true;
  } catch (error) {
    console.error(`${subject}: failed. ${messageOf(error).trim()}`);
    process.exitCode = 1;
    return false;
  }
}
