import { setTimeout } from 'node:timers/promises';
import type { NoordenSimulator } from '../servers/noorden/simulator';

/** Starts up, asks for a confirmation, then needs a person to play one of its tools. */
export async function startNoordenAgent(noorden: NoordenSimulator): Promise<void> {
  const id = noorden.addSession({ title: 'Handle a refund claim' });
  const say = (text: string): unknown =>
    noorden.emit(id, { type: 'agent.message', content: [{ type: 'text', text }] });
  async function reply(): Promise<Record<string, unknown>> {
    const known = noorden.posted.length;
    while (noorden.posted.length === known) await setTimeout(100);
    return { ...noorden.posted[known] };
  }

  await setTimeout(6_000);
  say('The claim is for order 1042. I need its delivery record.');
  noorden.askConfirmation(id, 'bash', { command: 'orders show 1042' });
  let answer = await reply();
  if (answer.decision === 'allow') {
    await setTimeout(1_000);
    say('It arrived damaged. A refund of this size needs a person’s sign-off.');
    noorden.askCustomTool(id, 'sign_off_refund', { order: 1042, euros: 180 });
    answer = await reply();
  }
  for (;;) {
    await setTimeout(1_000);
    const isSignedOff = answer.type === 'user.custom_tool_result' && !answer.isError;
    if (answer.type !== 'user.interrupt')
      say(isSignedOff ? 'Noted on the claim.' : 'Understood. The claim stays open.');
    noorden.emit(id, { type: 'session.status_idle' });
    answer = await reply();
  }
}
