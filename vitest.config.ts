import { defineConfig } from 'vitest/config';
import { WxtVitest } from 'wxt/testing/vitest-plugin';

const AGENT_TESTS = '{lib,e2e}/**/*.agents.test.ts';

export default defineConfig({
  plugins: [WxtVitest()],
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{lib,components,e2e}/**/*.test.{ts,tsx}'],
          exclude: [AGENT_TESTS],
        },
      },
      { extends: true, test: { name: 'agents', include: [AGENT_TESTS] } },
    ],
    testTimeout: 60_000,
    maxWorkers: '100%',
  },
});
