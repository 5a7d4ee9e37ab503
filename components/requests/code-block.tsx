export { CodeBlock } from '../content/code-block';
