export { DetailView } from './body/detail-view';
