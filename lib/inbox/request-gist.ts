export { gist } from '@/lib/model/request-gist';
