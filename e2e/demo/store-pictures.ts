import { readFileSync } from 'node:fs';
import type { BrowserContext } from '@playwright/test';

const STYLE = `<style>
  body { display: grid; place-content: center; justify-items: center; gap: 28px; height: 100vh;
    margin: 0; background: linear-gradient(135deg, #312e81, #4f46e5); color: white;
    font: 600 34px system-ui, sans-serif; text-align: center; }
  h1, p { margin: 0; font: inherit; }
  .shot { height: 640px; max-width: 1180px; border-radius: 12px; object-fit: contain;
    box-shadow: 0 16px 48px rgb(0 0 0 / 40%); }
  .tile { display: grid; justify-items: center; gap: 12px; font-size: 30px; }
  .tile img { padding: 14px; border-radius: 22px; background: white; }
  .tile p { font-size: 17px; font-weight: 400; }
</style>`;

function embedded(path: string): string {
  return `data:image/png;base64,${readFileSync(path, 'base64')}`;
}

/** Makes the pictures that the stores ask for, at their exact sizes, from the manual's. */
export async function makeStorePictures(
  context: BrowserContext,
  captions: Record<string, string>,
): Promise<void> {
  const page = await context.newPage();
  async function shoot(name: string, width: number, height: number, body: string): Promise<void> {
    await page.setViewportSize({ width, height });
    await page.setContent(STYLE + body);
    await page.screenshot({ path: `docs/images/store/${name}.png`, scale: 'css' });
  }

  for (const [name, caption] of Object.entries(captions)) {
    const picture = embedded(`docs/images/${name}.png`);
    await shoot(name, 1280, 800, `<h1>${caption}</h1><img class="shot" src="${picture}">`);
  }
  const icon = `<img width="64" src="${embedded('public/icon/128.png')}">`;
  const words = '<h1>Session Companion</h1><p>Answer your AI agents from any tab</p>';
  await shoot('tile', 440, 280, `<div class="tile">${icon}${words}</div>`);
}
