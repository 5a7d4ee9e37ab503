import { expect, test } from 'vitest';
import { backends } from '.';
import { decoders } from './decoders';
import { manifests } from './manifests';

test('the tables for pages list the same backends', () => {
  expect([...manifests]).toEqual([...backends].map(([kind, { manifest }]) => [kind, manifest]));
  expect([...decoders]).toEqual([...backends].map(([kind, { decoder }]) => [kind, decoder]));
});
