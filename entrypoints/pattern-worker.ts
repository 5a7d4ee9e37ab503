import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import type { PatternTester } from '@/lib/inspector/filter/search';

// An entrypoint, because a worker must come from the extension's own origin, in development too.
export default defineUnlistedScript(() => {
  self.onmessage = ({ data: [patterns, texts] }: MessageEvent<Parameters<PatternTester>>): void => {
    const expressions = patterns.map((pattern) => new RegExp(pattern, 'i'));
    self.postMessage(
      texts.map((ofEvent) => expressions.every((each) => ofEvent.some((text) => each.test(text)))),
    );
  };
});
