import type { JSX } from 'preact';
import { StatusLine } from '../ui/status-line';
import { EventsView } from './events/events-view';
import { Notices } from './notices';
import { ProblemsView } from './problems/problems-view';
import { SidePane } from './side-pane';
import type { InspectorStore } from './state/inspector-store';
import { VIEW_LABELS } from './state/navigation';
import { TimelineView } from './timeline/timeline-view';
import { Toolbar } from './toolbar/toolbar';
import { TranscriptView } from './transcript/transcript-view';
import './inspector.css';

const VIEWS = {
  events: EventsView,
  transcript: TranscriptView,
  timeline: TimelineView,
  problems: ProblemsView,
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
        </div>
        <SidePane store={store} />
      </div>
      <StatusLine />
    </main>
  );
}
