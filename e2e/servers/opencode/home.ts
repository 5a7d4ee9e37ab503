import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SWITCHED_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'PROJECT_CONFIG',
];

// Never allow a glob in a test: OpenCode would try to download ripgrep.
const ALWAYS = { glob: 'ask', webfetch: 'deny', websearch: 'deny' };

function configuration(modelUrl: string, permission: object): object {
  const scripted = {
    tool_call: true,
    limit: { context: 100_000, output: 4000 },
    cost: { input: 10, output: 50 },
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
        models: { scripted },
      },
    },
    permission: { ...permission, ...ALWAYS },
    agent: { general: { permission: { question: 'allow' } } },
  };
}

/** Furnishes a home in which OpenCode works offline, and returns its whole environment. */
export function furnishHome(
  home: string,
  modelUrl: string,
  permission: object,
): Record<string, string> {
  const config = join(home, 'config/opencode');
  mkdirSync(join(home, 'tmp'));
  // Without these two, OpenCode downloads its plugin package.
  mkdirSync(join(config, 'node_modules'), { recursive: true });
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  writeFileSync(join(config, 'package-lock.json'), JSON.stringify(lock));
  writeFileSync(join(config, 'opencode.json'), JSON.stringify(configuration(modelUrl, permission)));
  return {
    PATH: process.env.PATH ?? '',
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_DATA_HOME: join(home, 'data'),
    XDG_STATE_HOME: join(home, 'state'),
    XDG_CACHE_HOME: join(home, 'cache'),
    OPENCODE_PURE: '1',
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  };
}
