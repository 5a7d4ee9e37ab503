import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { RealAgent } from '../relay/real-agent';
import { claudeBinary } from './real';

const HOST = join(import.meta.dirname, 'host.mjs');

export interface RunResult {
  code: number;
  stdout: string[];
  stderr: string;
}

/** Runs `claude -p` to its end, in the scripted model's network. */
export async function runHeadless(
  { home, terminal }: RealAgent,
  prompt: string,
  ...args: string[]
): Promise<RunResult> {
  const file = join(home.root, `${randomUUID()}.json`);
  await terminal.launch('node', HOST, file, prompt, claudeBinary(), '-p', ...args);
  await expect.poll(() => home.read(file), { intervals: [25], timeout: 60_000 }).toBeTruthy();
  return JSON.parse(home.read(file) ?? '');
}
