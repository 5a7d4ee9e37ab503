export { opencode } from './v1';
