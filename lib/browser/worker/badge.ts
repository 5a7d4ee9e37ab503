import { browser } from 'wxt/browser';
import type { Badge } from '@/lib/inbox/badge';

const COLOURS: Record<Badge['tone'], { background: string; text: string }> = {
  waiting: { background: '#d92d20', text: '#ffffff' },
  absent: { background: '#6b7280', text: '#ffffff' },
  alarm: { background: '#f5a800', text: '#000000' },
};

let shown: Badge | undefined;

export function showBadge(badge: Badge): void {
  const { text, tone, title } = badge;
  if (text !== shown?.text) void browser.action.setBadgeText({ text });
  if (tone !== shown?.tone) {
    void browser.action.setBadgeBackgroundColor({ color: COLOURS[tone].background });
    void browser.action.setBadgeTextColor({ color: COLOURS[tone].text });
  }
  if (title !== shown?.title) void browser.action.setTitle({ title });
  shown = badge;
}
