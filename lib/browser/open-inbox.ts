import { browser } from 'wxt/browser';

/** Opens the inbox in a small window, or raises the one that is open. */
export async function openInboxWindow(): Promise<void> {
  const url = browser.runtime.getURL('/popup.html?window');
  const [open] = await browser.runtime.getContexts({ documentUrls: [url] });
  if (open) await browser.windows.update(open.windowId, { focused: true });
  else await browser.windows.create({ url, type: 'popup', width: 960, height: 760 });
}

/** Browsers open their side panel only within a click, so the window must be known beforehand. */
export function openSidePanel(windowId: number): Promise<void> {
  const { sidebarAction } = browser as { sidebarAction?: { open(): Promise<void> } };
  return sidebarAction ? sidebarAction.open() : browser.sidePanel.open({ windowId });
}

/** The popup needs a browser window in front; the small window does not. */
export async function openInbox(): Promise<void> {
  try {
    const { id } = await browser.windows.getLastFocused();
    if (id !== undefined) await browser.windows.update(id, { focused: true });
    await browser.action.openPopup();
  } catch {
    await openInboxWindow();
  }
}
