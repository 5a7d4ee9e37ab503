export { Markdown } from '../content/markdown';
