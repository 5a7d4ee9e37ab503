export { endsOf } from '../content/text-ends';
