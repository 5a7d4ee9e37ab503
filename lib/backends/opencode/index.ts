export { v1 as opencode } from './v1';
