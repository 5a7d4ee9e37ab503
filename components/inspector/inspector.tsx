import type { JSX } from 'preact';
import { StatusLine } from '../ui/status-line';
import { EventsView } from './events-view';
import { Notices } from './notices';
import { ProblemsView } from './problems-view';
import { SidePane } from './side-pane';
import { TimelineView } from './timeline-view';
import { Toolbar, VIEW_LABELS } from './toolbar';
import { TranscriptView } from './transcript-view';
import type { Workbench } from './workbench';
import './inspector.css';
import './events.css';
import './views.css';

const VIEWS = {
  events: EventsView,
  transcript: TranscriptView,
  timeline: TimelineView,
  problems: ProblemsView,
};

export function Inspector({ bench }: { bench: Workbench }): JSX.Element {
  const view = bench.view.value;
  const Shown = VIEWS[view];
  return (
    <main class="inspector">
      <h1 class="visually-hidden">Event inspector</h1>
      <Toolbar bench={bench} />
      <Notices bench={bench} />
      <div class="panes">
        <div class="view" role="tabpanel" aria-label={`${VIEW_LABELS[view]} view`}>
          <Shown key={bench.choice.value} bench={bench} />
        </div>
        <SidePane bench={bench} />
      </div>
      <StatusLine />
    </main>
  );
}
