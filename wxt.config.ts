import { defineConfig } from 'wxt';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  // Which hosts may be reached is decided by host permissions, which the user grants one by one.
  'connect-src http: https: ws://127.0.0.1:* ws://localhost:*',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export default defineConfig({
  imports: false,
  modules: ['@wxt-dev/webextension-polyfill'],
  manifestVersion: 3,
  zip: { excludeSources: ['test-results/**'] },
  vite: () => ({
    build: {
      target: ['chrome132', 'firefox142'],
      modulePreload: { polyfill: false },
    },
  }),
  manifest: ({ browser, command }) => ({
    name: 'Session Companion',
    // Only `unlimitedStorage` keeps the event log from eviction: Chrome refuses `storage.persist()`.
    permissions: [
      'alarms',
      'idle',
      'notifications',
      'scripting',
      'storage',
      'unlimitedStorage',
      ...(browser === 'firefox' ? [] : ['offscreen']),
    ],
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
              // Mozilla counts all that leaves the browser, even for a server that the user added.
              data_collection_permissions: {
                required: ['authenticationInfo', 'personalCommunications'],
              },
            },
          },
        }
      : { minimum_chrome_version: '132' }),
  }),
});
