import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { CHROME_BUILD } from '../support/chromium';

const newFolder = (): string => mkdtempSync(join(tmpdir(), 'bench-'));

export function productBuild(): string {
  const folder = newFolder();
  cpSync(CHROME_BUILD, folder, { recursive: true });
  return folder;
}

export async function bareBuild(): Promise<string> {
  const outDir = newFolder();
  const input = ['e2e/bench/bare/background.ts', 'e2e/bench/bare/popup.ts'];
  const rolldownOptions = { input, output: { entryFileNames: '[name].js' } };
  await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    build: { outDir, rolldownOptions },
  });
  writeFileSync(
    join(outDir, 'popup.html'),
    '<!doctype html><head><script type="module" src="popup.js"></script></head><body>',
  );
  const manifest = {
    manifest_version: 3,
    name: 'Bare',
    version: '1',
    permissions: ['storage', 'notifications'],
    host_permissions: ['http://127.0.0.1/*'],
    background: { service_worker: 'background.js', type: 'module' },
    action: { default_popup: 'popup.html' },
  };
  writeFileSync(join(outDir, 'manifest.json'), JSON.stringify(manifest));
  return outDir;
}

/** Has a build tell `url` when a badge is set, an alert shown or a first card drawn. */
export function instrument(folder: string, url: string): void {
  const edit = (file: string, change: (text: string) => string): void =>
    writeFileSync(join(folder, file), change(readFileSync(join(folder, file), 'utf8')));
  writeFileSync(
    join(folder, 'instrument.js'),
    `const tell = (what) => fetch('${url}', {
      method: 'POST',
      body: JSON.stringify({ what, at: performance.timeOrigin + performance.now() }),
    });
    if (self.document) {
      new MutationObserver((_, observer) => {
        if (!document.querySelector('article')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(tell, 0, 'card'));
      }).observe(document, { childList: true, subtree: true });
    } else {
      const { setBadgeText } = chrome.action;
      chrome.action.setBadgeText = (badge) => setBadgeText(badge).then(() => tell('badge ' + badge.text));
      const { create } = chrome.notifications;
      chrome.notifications.create = (id, options) => (tell('alert ' + id), create(id, options));
    }`,
  );
  edit('background.js', (code) => `import './instrument.js';${code}`);
  edit('popup.html', (page) =>
    page.replace('<head>', '<head><script type="module" src="instrument.js"></script>'),
  );
}
