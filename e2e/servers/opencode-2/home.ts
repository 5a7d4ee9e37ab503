import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'FREE_MODELS', 'CLAUDE_CODE', 'PROJECT_CONFIG'];
/** Each of these would look for a model server on its usual local port. */
const DISCOVERY_PLUGINS = ['ollama', 'lmstudio', 'vllm'];

/** OpenCode gives a model with such a name the `patch` tool, in place of `edit` and `write`. */
export const PATCHING_MODEL = { providerID: 'local', id: 'gpt-5-scripted' };

export interface HomeOptions {
  port: number;
  password: string;
  modelUrl: string;
  /** The actions that need a permission. */
  asks: string[];
  /** More of `opencode.json`. */
  config?: object;
}

function configuration({ modelUrl, asks, config }: HomeOptions): object {
  const model = { limit: { context: 100_000, output: 4000 } };
  return {
    update: 'disable',
    share: 'disabled',
    lsp: false,
    formatter: false,
    plugins: DISCOVERY_PLUGINS.map((name) => `-opencode.provider.${name}`),
    model: 'local/scripted',
    providers: {
      local: {
        package: 'aisdk:@ai-sdk/openai-compatible',
        settings: { baseURL: modelUrl, apiKey: 'unused' },
        models: { scripted: model, [PATCHING_MODEL.id]: model },
      },
    },
    // The last rule that matches wins.
    permissions: [
      { action: 'webfetch', resource: '*', effect: 'deny' },
      ...asks.map((action) => ({ action, resource: '*', effect: 'ask' })),
      { action: 'websearch', resource: '*', effect: 'deny' },
    ],
    ...config,
  };
}

/** Writes the settings with which the service works offline, and returns its whole environment. */
export function createHome(home: string, options: HomeOptions): Record<string, string> {
  const { port, password } = options;
  const settings = join(home, '.config/opencode');
  mkdirSync(settings, { recursive: true });
  mkdirSync(join(home, 'tmp'));
  writeFileSync(join(settings, 'opencode.json'), JSON.stringify(configuration(options)));
  writeFileSync(
    join(settings, 'service.json'),
    JSON.stringify({ hostname: '127.0.0.1', port, password }),
  );
  return {
    PATH: '/usr/bin:/bin',
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_DATA_HOME: join(home, '.local/share'),
    XDG_STATE_HOME: join(home, '.local/state'),
    XDG_CACHE_HOME: join(home, '.cache'),
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  };
}
