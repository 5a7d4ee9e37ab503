const NARROW_PX = 640;
const SHORT_PX = 600;

/**
 * Gives the styles the window's size, in place of media queries and viewport units. To size a popup,
 * Chrome tries it at several sizes after every change, and those would lay out every card each time.
 */
export function trackWindowSize(): void {
  const { style, classList } = document.documentElement;
  function update(): void {
    const [width, height] = [innerWidth, innerHeight];
    style.setProperty('--window-width', `${width}px`);
    style.setProperty('--window-height', `${height}px`);
    classList.toggle('narrow', width < NARROW_PX);
    classList.toggle('short', height < SHORT_PX);
  }
  addEventListener('resize', update);
  update();
}
