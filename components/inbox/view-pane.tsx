import type { ComponentChildren, JSX } from 'preact';

/** The part of the popup that scrolls, and shows the selected tab. */
export function ViewPane(props: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <main class="scroller">
      <div role="tabpanel" aria-label={props.label} class="stack">
        {props.children}
      </div>
    </main>
  );
}
