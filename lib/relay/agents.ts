import type { Agent } from './agent';
import { claudeCode } from './claude-code';
import { codex } from './codex';

export const agents: Agent[] = [claudeCode, codex];
