import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { openInboxWindow, openSidePanel } from '@/lib/browser/open-inbox';
import { IconButton } from '../ui/icon';

/** Move the inbox from the popup to a place where it stays open. */
export function WindowButtons(): JSX.Element {
  const windowId = useRef<number>(browser.windows.WINDOW_ID_CURRENT);
  useEffect(() => {
    void browser.windows.getCurrent().then(({ id }) => {
      windowId.current = id ?? windowId.current;
    });
  }, []);

  return (
    <>
      <IconButton
        icon="panel"
        label="Open in the side panel"
        onClick={() => openSidePanel(windowId.current).then(close)}
      />
      <IconButton icon="window" label="Pop out" onClick={() => openInboxWindow().then(close)} />
    </>
  );
}
