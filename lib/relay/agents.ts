import type { Agent } from './agent';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';

export const agents: Agent[] = [claudeCode, codex, copilot];
