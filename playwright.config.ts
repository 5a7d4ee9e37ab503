import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  fullyParallel: true,
  // One more than a small machine has cores: the longest tests mostly wait.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  // A retried test is reported as flaky. The real agents' terminals can miss a key on a busy machine.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  timeout: 180_000,
  // Generous, because tests wait for conditions and never measure speed.
  expect: { timeout: 15_000 },
});
