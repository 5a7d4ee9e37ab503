import { defineConfig } from 'wxt';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  // Which hosts may be reached is decided by host permissions, which the user grants one by one.
  'connect-src http: https:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/**
 * A zip compresses each file alone, and a page fetches each alone, so few chunks beat many. They
 * are cut by who needs them, and the popup's first card needs only the first two.
 */
const CHUNKS = [
  {
    name: 'model',
    test: /lib.model|webextension-polyfill|wxt.dist.browser|protocol|drafts|open-inbox|preload-helper/,
  },
  { name: 'cards', test: /preact|components.(ui|requests.(?!markdown))|inbox-client|batchable/ },
  { name: 'servers', test: /lib.(backends|stream|storage)/ },
  {
    name: 'views',
    test: /components.(sessions|history|inbox.(batch-review|key-help)|settings.(offers|pause|change))|live-settings/,
  },
];

/** Preact can be told to write HTML. Nothing here may, so that way is closed in the build. */
const withoutInnerHtml = {
  name: 'without-inner-html',
  transform: (code: string, id: string): string | undefined =>
    id.endsWith('/preact.mjs') ? code.replaceAll('.innerHTML', '.textContent') : undefined,
};

export default defineConfig({
  imports: false,
  modules: ['@wxt-dev/webextension-polyfill'],
  manifestVersion: 3,
  zip: { excludeSources: ['test-results/**'] },
  vite: () => ({
    plugins: [withoutInnerHtml],
    build: {
      target: ['chrome132', 'firefox142'],
      cssTarget: ['chrome132', 'firefox142'],
      modulePreload: { polyfill: false },
      rolldownOptions: { output: { codeSplitting: { groups: CHUNKS } } },
    },
  }),
  manifest: ({ browser, command }) => ({
    name: 'Session Companion',
    permissions: ['alarms', 'notifications', 'scripting', 'storage'],
    host_permissions: ['http://127.0.0.1/*', 'http://localhost/*'],
    optional_host_permissions: ['http://*/*', 'https://*/*'],
    // The development server injects styles and opens a socket, which the policy forbids.
    ...(command === 'build' && {
      content_security_policy: { extension_pages: CONTENT_SECURITY_POLICY },
    }),
    commands: {
      _execute_action: { suggested_key: { default: 'Alt+Shift+S' } },
      'open-inbox-window': {
        description: 'Open the inbox in a window',
        // Chrome allows only Ctrl+Shift+digit as the default of a system-wide shortcut.
        suggested_key: { default: 'Ctrl+Shift+9' },
        ...(browser !== 'firefox' && { global: true }),
      },
    },
    ...(browser === 'firefox'
      ? {
          browser_specific_settings: {
            gecko: {
              id: '{6f1d2c0e-8b57-4a39-9c44-52e7a3d0b81f}',
              strict_min_version: '142.0',
              data_collection_permissions: { required: ['none'] },
            },
          },
        }
      : { minimum_chrome_version: '132' }),
  }),
});
