export { decoder } from './v1/decoder';
