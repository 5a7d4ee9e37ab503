import type { ReadonlySignal } from '@preact/signals';
import { setRoom } from '../content/room';

const NARROW_PX = 640;
const SHORT_PX = 600;
const MAX_CARD_PX = 860;

/**
 * Gives the styles the window's size, in place of media queries and viewport units. To size a popup,
 * Chrome tries it at several sizes after every change, and those would lay out every card each time.
 */
export function trackWindowSize(isWide: ReadonlySignal<boolean>): void {
  const { style, classList } = document.documentElement;
  function update(): void {
    // Unlike `innerWidth`, this has Chrome give a popup its new size first.
    const { clientWidth: width, clientHeight: height } = document.documentElement;
    style.setProperty('--window-width', `${width}px`);
    style.setProperty('--window-height', `${height}px`);
    classList.toggle('narrow', width < NARROW_PX);
    classList.toggle('short', height < SHORT_PX);
    const hasList = isWide.peek() && width >= NARROW_PX;
    const listWidth = hasList ? Math.min(Math.max(width * 0.4, 260), 380) : 0;
    style.setProperty('--list-width', `${listWidth}px`);
    setRoom(Math.min(width - listWidth, MAX_CARD_PX), height);
  }
  addEventListener('resize', update);
  // This runs before the cards are drawn, so they are laid out once, at the width that they keep.
  isWide.subscribe((wide) => {
    classList.toggle('wide', wide);
    update();
  });
}
