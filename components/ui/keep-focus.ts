/** When the focused control leaves the page, the focus goes to what held it, not back to the top. */
export function keepFocus(): void {
  let path: EventTarget[] = [];
  addEventListener('focusin', (event) => {
    path = event.composedPath();
  });
  new MutationObserver(() => {
    const holder = path.find((node) => node instanceof HTMLElement && node.isConnected);
    if (
      holder === path[0] ||
      !(holder instanceof HTMLElement) ||
      document.activeElement !== document.body
    )
      return;
    // A card keeps its keys only if the focus is on the card itself.
    const fallback = holder.closest<HTMLElement>('.card') ?? holder;
    fallback.tabIndex = -1;
    fallback.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true });
}
