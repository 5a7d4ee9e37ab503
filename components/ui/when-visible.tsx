import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface Props {
  onVisible(): void;
  children: ComponentChildren;
}

/** A note that stands for what is not drawn yet, and calls for it on coming into view. */
export function WhenVisible({ onVisible, children }: Props): JSX.Element {
  const note = useRef<HTMLParagraphElement>(null);

  useEffect(() => {
    if (!note.current) return;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) onVisible();
    });
    observer.observe(note.current);
    return () => observer.disconnect();
  }, []);

  return (
    <p ref={note} class="list-note muted">
      {children}
    </p>
  );
}
