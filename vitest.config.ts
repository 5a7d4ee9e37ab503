import { defineConfig } from 'vitest/config';
import { WxtVitest } from 'wxt/testing/vitest-plugin';

export default defineConfig({
  plugins: [WxtVitest()],
  test: {
    include: ['{lib,components,e2e}/**/*.test.{ts,tsx}'],
    testTimeout: 60_000,
    maxWorkers: '100%',
  },
});
