import { resolve } from 'node:path';
import { defineConfig } from 'vite';

/** Bundles the relay and its libraries into one file. CommonJS starts sooner than a module does. */
export default defineConfig({
  resolve: { alias: { '@': resolve(import.meta.dirname, '../..') } },
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true },
  // These keep ws from looking for its optional native add-ons.
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  build: {
    ssr: 'lib/relay/main.ts',
    target: 'node20',
    outDir: '.output/relay',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      output: { format: 'cjs', entryFileNames: 'session-companion.cjs', codeSplitting: false },
    },
  },
});
