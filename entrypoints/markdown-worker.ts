import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { parseMarkdown } from '@/components/content/markdown/tree';

export default defineUnlistedScript(() => {
  self.onmessage = ({ data }: MessageEvent<string>): void => self.postMessage(parseMarkdown(data));
});
