export { manifest } from './v1/manifest';
