import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { type ColourJob, colour } from '@/components/content/syntax/colour';

export default defineUnlistedScript(() => {
  self.onmessage = ({ data }: MessageEvent<ColourJob>): void => self.postMessage(colour(data));
});
