export { VisibleText } from '../content/visible-text';
