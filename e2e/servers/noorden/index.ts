export { NoordenSimulator } from './simulator';
