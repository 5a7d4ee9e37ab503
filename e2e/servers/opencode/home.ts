import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Program } from './install';

const SWITCHED_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'PROJECT_CONFIG',
  // Kilo's own.
  'CODEBASE_INDEXING',
  'PRESENCE',
  'SESSION_INGEST',
];

export interface HomeSettings {
  program: Program;
  modelUrl: string;
  permission: object;
  /** More for the configuration file. */
  config?: object;
}

function configuration({ modelUrl, permission, config }: HomeSettings): object {
  const scripted = {
    tool_call: true,
    limit: { context: 100_000, output: 4000 },
    cost: { input: 10, output: 50 },
    variants: { careful: { reasoningEffort: 'high' } },
  };
  return {
    autoupdate: false,
    share: 'disabled',
    snapshot: false,
    lsp: false,
    formatter: false,
    enabled_providers: ['local'],
    model: 'local/scripted',
    small_model: 'local/scripted',
    provider: {
      local: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: modelUrl, apiKey: 'unused' },
        models: { scripted, 'gpt-scripted': scripted },
      },
    },
    permission: { glob: 'ask', webfetch: 'deny', ...permission, websearch: 'deny' },
    agent: { general: { permission: { question: 'allow' } } },
    ...config,
  };
}

export function writeFile(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

/** Fills a home in which the program works offline, and returns its whole environment. */
export function prepareHome(home: string, settings: HomeSettings): Record<string, string> {
  const { program } = settings;
  const config = join(home, 'config', program);
  mkdirSync(join(home, 'tmp'));
  // Without these two, it downloads its plugin package.
  mkdirSync(join(config, 'node_modules'), { recursive: true });
  const dependencies = { '@opencode-ai/plugin': '*', '@kilocode/plugin': '*' };
  writeFile(
    join(config, 'package-lock.json'),
    JSON.stringify({ packages: { '': { dependencies } } }),
  );
  // Without a ripgrep, it downloads one for searches and skills. This one finds nothing.
  writeFile(join(home, 'bin/rg'), '#!/bin/sh\nexit 1\n', 0o755);
  writeFile(join(config, `${program}.json`), JSON.stringify(configuration(settings)));
  const prefix = program.toUpperCase();
  return {
    PATH: [join(home, 'bin'), process.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_DATA_HOME: join(home, 'data'),
    XDG_STATE_HOME: join(home, 'state'),
    XDG_CACHE_HOME: join(home, 'cache'),
    KILO_TELEMETRY_LEVEL: 'off',
    KILO_NO_DAEMON: '1',
    [`${prefix}_PURE`]: '1',
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`${prefix}_DISABLE_${name}`, '1'])),
  };
}
