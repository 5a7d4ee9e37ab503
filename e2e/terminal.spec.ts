import { spawn } from 'node:child_process';
import which from 'which';
import { RelayClient } from './servers/relay/client';
import { type Home, RELAY_PROGRAM } from './servers/relay/home';
import { DESKTOP_PROGRAMS, startDesktop } from './support/desktop';
import { button, expect, needs } from './support/fixtures';
import { pairExtension, test } from './support/relay';

/** A command that reports one finished turn as Claude Code would, and then stays in its terminal. */
function standIn(home: Home, name: string): string {
  const hook = (event: object) => {
    const input = JSON.stringify({
      session_id: name,
      cwd: home.project,
      prompt_id: name,
      ...event,
    });
    return `echo '${input}' | CLAUDE_PID=$$ node '${RELAY_PROGRAM}' claude-code-hook`;
  };
  const turn = [
    hook({ hook_event_name: 'UserPromptSubmit', prompt: name }),
    `until [ -f ${name}.go ]; do sleep 0.1; done`,
    hook({ hook_event_name: 'Stop', last_assistant_message: 'Done.' }),
  ];
  return home.addProgram(name, `${turn.join('\n')}\nexec cat`);
}

test('Go to terminal brings up the exact tmux pane and its window', async ({ home, extension }) => {
  needs(...DESKTOP_PROGRAMS, 'tmux', 'xterm', 'openbox');
  const desktop = await startDesktop();
  const env = { ...home.env, DISPLAY: desktop.env.DISPLAY };
  home.addProgram('xdotool', `exec '${which.sync('xdotool')}' "$@"`);
  const start = (program: string, ...args: string[]) =>
    spawn(which.sync(program), args, { env, cwd: home.project, stdio: 'ignore' });
  const output = async (...words: string[]) =>
    (await home.run('env', `DISPLAY=${env.DISPLAY}`, ...words)).stdout.trim();
  const frontWindow = () => output('xdotool', 'getactivewindow', 'getwindowname');
  const frontPane = () => output('tmux', 'list-clients', '-F', '#{session_name} #{pane_id}');

  await pairExtension(extension, await home.setUp());
  const client = await RelayClient.pair(await home.pairingLink());
  const children = [start('openbox', '--sm-disable')];
  try {
    await expect.poll(() => output('xdotool', 'get_num_desktops')).toMatch(/^\d/);
    const tmux = (...args: string[]) => output('tmux', '-f', '/dev/null', ...args);
    await tmux('new-session', '-d', '-s', 'other', 'cat');
    await tmux('new-session', '-d', '-s', 'work', '-n', 'api', standIn(home, 'paned'));
    await tmux('split-window', '-t', 'work:api', 'cat', ';', 'new-window', '-t', 'work', 'cat');
    const { id } = await client.expectSessions({ title: 'paned' });
    const focus = () =>
      client.call('commands', {
        sessionId: id,
        commandId: 'focus',
        attemptId: crypto.randomUUID(),
      });
    expect((await focus()).message).toBe(
      'It is in tmux work:0 (api), which no terminal is attached to.',
    );

    children.push(start('xterm', '-T', 'With tmux', '-e', 'tmux', 'attach', '-t', 'other'));
    await expect.poll(frontWindow).toBe('With tmux');
    children.push(start('xterm', '-T', 'Plain', '-e', standIn(home, 'plain')));
    await expect.poll(frontWindow).toBe('Plain');
    await expect.poll(frontPane).toBe('other %0');
    const popup = await extension.openPopup();

    home.write('paned.go', '');
    await button(popup.getByRole('region', { name: 'paned' }), 'Go to terminal').click();
    await expect.poll(frontPane).toBe('work %1');
    await expect.poll(frontWindow).toBe('With tmux');
    await button(popup.getByRole('region', { name: 'paned' }), 'Done').click();

    home.write('plain.go', '');
    await button(popup.getByRole('region', { name: 'plain' }), 'Go to terminal').click();
    await expect.poll(frontWindow).toBe('Plain');
    // Nobody has looked at the pane's turn, while the window of the other was opened moments ago.
    const [paned, plain] = await client.sessions();
    expect([paned.attendedAt, plain.attendedAt > 0]).toEqual([0, true]);
  } finally {
    await home.run('tmux', 'kill-server');
    for (const child of children) child.kill();
    desktop.close();
  }
});
