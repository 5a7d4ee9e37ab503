import { browser } from 'wxt/browser';
import type { Badge } from '@/lib/inbox/badge';

const COLOURS: Record<Badge['tone'], { background: string; text: string }> = {
  waiting: { background: '#d92d20', text: '#ffffff' },
  absent: { background: '#6b7280', text: '#ffffff' },
  alarm: { background: '#f5a800', text: '#000000' },
};

function iconPaths({ isPaused, dot }: Badge): Record<number, string> {
  const suffix = `${isPaused ? '-paused' : ''}${dot ? '-dot' : ''}`;
  return { 16: `/icon/16${suffix}.png`, 32: `/icon/32${suffix}.png` };
}

let shown: Badge | undefined;

export function showBadge(badge: Badge): void {
  const { text, tone, title, dot, isPaused } = badge;
  if (text !== shown?.text) void browser.action.setBadgeText({ text });
  if (tone !== shown?.tone) {
    void browser.action.setBadgeBackgroundColor({ color: COLOURS[tone].background });
    void browser.action.setBadgeTextColor({ color: COLOURS[tone].text });
  }
  if (title !== shown?.title) void browser.action.setTitle({ title });
  if (dot !== shown?.dot || isPaused !== shown.isPaused)
    void browser.action.setIcon({ path: iconPaths(badge) });
  shown = badge;
}
