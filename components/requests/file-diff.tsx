export { FileDiff } from '../content/file-diff';
