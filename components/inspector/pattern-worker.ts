import type { PatternTester } from '@/lib/inspector/search';

self.onmessage = ({ data: [patterns, texts] }: MessageEvent<Parameters<PatternTester>>): void => {
  const expressions = patterns.map((pattern) => new RegExp(pattern, 'i'));
  self.postMessage(
    texts.map((ofEvent) => expressions.every((each) => ofEvent.some((text) => each.test(text)))),
  );
};
