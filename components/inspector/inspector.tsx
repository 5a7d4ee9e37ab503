import type { JSX } from 'preact';
import { lazy } from '../ui/lazy';
import { StatusLine } from '../ui/status-line';
import { EventsView } from './events/events-view';
import { LogEnd } from './log-end';
import { Notices } from './notices';
import { SidePane } from './side-pane';
import type { InspectorStore } from './state/inspector-store';
import { VIEW_LABELS } from './state/navigation';
import { Toolbar } from './toolbar/toolbar';
import './inspector.css';

/** Only the list is loaded before the first rows. */
const VIEWS = {
  events: EventsView,
  transcript: lazy(async () => (await import('./transcript/transcript-view')).TranscriptView),
  timeline: lazy(async () => (await import('./timeline/timeline-view')).TimelineView),
  problems: lazy(async () => (await import('./problems/problems-view')).ProblemsView),
};

export function Inspector({ store }: { store: InspectorStore }): JSX.Element {
  const view = store.navigation.view.value;
  const Shown = VIEWS[view];
  return (
    <main class="inspector">
      <h1 class="visually-hidden">Event inspector</h1>
      <Toolbar store={store} />
      <Notices store={store} />
      <div class="panes">
        <div class="view" role="tabpanel" aria-label={`${VIEW_LABELS[view]} view`}>
          <Shown key={store.choice.value} store={store} />
          <LogEnd store={store} />
        </div>
        <SidePane store={store} />
      </div>
      <StatusLine />
    </main>
  );
}
