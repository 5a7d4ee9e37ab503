import { defineConfig } from '@playwright/test';

export default defineConfig({
  projects: [
    { name: 'browser', testDir: 'e2e', testIgnore: ['agents/**', 'windows/**'] },
    { name: 'agents', testDir: 'e2e/agents' },
    { name: 'windows', testDir: 'e2e/windows' },
  ],
  testMatch: '*.spec.ts',
  fullyParallel: true,
  // One more than a small machine has cores: the longest tests mostly wait.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 180_000,
  // Generous, because tests wait for conditions and never measure speed.
  expect: { timeout: 15_000 },
  use: { actionTimeout: 60_000 },
});
